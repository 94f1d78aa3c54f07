// How the library's values become Python's. Its structs become the dataclasses of nqueens/results.py.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "nqueens/nqueens.hpp"

namespace nqueens::python {

namespace nb = nanobind;

// In a class, so that each function can call the others in any order.
struct Values {
  template <typename Number>
    requires std::is_arithmetic_v<Number>
  static nb::object of(Number number) {
    return nb::cast(number);
  }
  template <typename Value>
  static nb::object of(const std::optional<Value>& value) {
    return value ? of(*value) : nb::none();
  }
  template <typename Value>
  static nb::object of(const std::vector<Value>& values) {
    nb::list items;
    for (const Value& value : values) items.append(of(value));
    return nb::tuple(items);
  }
  template <typename First, typename Second>
  static nb::object of(const std::pair<First, Second>& pair) {
    return nb::make_tuple(of(pair.first), of(pair.second));
  }
  /// A message may quote a user's file, which may be in any encoding.
  static nb::object of(const std::string& text) {
    return nb::bytes(text.data(), text.size()).attr("decode")("utf-8", "replace");
  }
  static nb::object of(Count count) { return nb::int_(count.high_word()) << nb::int_(64) | nb::int_(count.low_word()); }
  static nb::object of(Method method) { return nb::cast(method).attr("name"); }
  static nb::object of(Role role) { return nb::str(role == Role::kCount ? "count" : "verify"); }
  static nb::object of(const Board& board) { return nb::module_::import_("nqueens.board").attr("Board")(board); }

  template <typename... Fields>
  static nb::object make(const char* name, const Fields&... fields) {
    return nb::module_::import_("nqueens.results").attr(name)(of(fields)...);
  }
  static nb::object of(const Progress& it) { return make("Progress", it.done, it.seconds, it.seconds_left, it.steady); }
  static nb::object of(const Result& it) {
    return make("Result", it.total, it.stopped, it.method, it.devices, it.threads, it.seconds, it.setup_seconds,
                it.units_done);
  }
  static nb::object of(const SymmetricCounts& it) { return make("SymmetricCounts", it.half_turn, it.quarter_turn); }
  static nb::object of(const UniqueCounts& it) {
    return make("UniqueCounts", it.unique, it.total, it.half_turn, it.quarter_turn);
  }
  static nb::object of(const Estimate& it) {
    return make("Estimate", it.seconds, it.seconds_least, it.seconds_most, it.method, it.devices, it.threads,
                it.gpu_hours, it.units, it.longest_unit_seconds);
  }
  static nb::object of(const CardInfo& it) {
    return make("Card", it.index, it.model, it.uuid, it.compute_capability, it.multiprocessors, it.memory_bytes,
                it.drives_display, it.why_unusable);
  }
  static nb::object of(const DeviceList& it) {
    return make("Devices", it.processor, it.threads, it.cards, it.why_no_cards);
  }
  static nb::object of(const Contribution& it) {
    return make("Contribution", it.host, it.device, it.engine, it.program, it.binary, it.role, it.units, it.share,
                it.seconds);
  }
  static nb::object of(const Dispute& it) { return make("Dispute", it.unit, it.value, it.testimony); }
  static nb::object of(const RunStatus& it) {
    return make("RunStatus", it.board, it.scheme, it.total, it.wrong_total, it.done, it.units, it.units_done,
                it.units_confirmed, it.units_repeated, it.disputed, it.settled, it.damaged_files, it.done_per_hour,
                it.seconds_left, it.shards, it.unfinished_shards, it.contributions, it.wrong_devices,
                it.units_distrusted, it.projection, it.expected_total, it.unexpected);
  }
  static nb::object of(const Projection& it) { return make("Projection", it.total, it.least, it.most); }
  static nb::object of(const BuildInfo& it) {
    return make("BuildInfo", it.version, it.commit, it.cuda_architectures, it.vector_target);
  }
  // These two cross the network, so they are plain tuples.
  static nb::object of(const Order& it) {
    return nb::make_tuple(of(it.board), of(it.scheme), of(it.engine), of(it.wrong_devices));
  }
  static nb::object of(const Delivery& it) {
    return nb::make_tuple(of(it.id), of(it.program), of(it.binary), of(it.host), of(it.device), of(it.engine),
                          it.seconds, of(it.values));
  }
  static nb::object of(const std::function<nb::object()>& item) { return item(); }
  static nb::object of(const RunExport& it) {
    return make("Export", it.text, it.digest, it.missing_units, it.wrong_total);
  }
  static nb::object of(const Findings& it) {
    return make("Findings", it.passed(), it.results, it.compared, it.confirmed, it.repeated, it.gained_nothing,
                it.file_total, it.mismatches, it.unfinished, it.wrong_total, it.inherited, it.seed, it.rules_out);
  }
};

}  // namespace nqueens::python
