// The JSON of every command but `bench`. It is all in one file, because nlohmann/json is slow to compile.
#include "core/json.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"
#include "methods/table.hpp"

namespace nqueens {

// The JSON library finds these by the type's namespace.

void to_json(Json& json, const Dispute& dispute) { json = dispute.unit; }

void to_json(Json& json, const Contribution& part) {
  json = {{"role", part.role == Role::kCount ? "count" : "verify"},
          {"host", part.host},
          {"device", part.device},
          {"engine", part.engine},
          {"program", part.program},
          {"units", part.units},
          {"share", part.share},
          {"seconds", part.seconds},
          {"binary", null_unless(!part.binary.empty(), part.binary)}};
}

}  // namespace nqueens

namespace nqueens::cli {
namespace {

/// An estimate of a count is a string of digits too.
Json digits(double count) { return fmt::format("{:.0f}", count); }

Json as_object(const RunStatus& status) {
  const auto projected = [&](double Projection::* end) {
    return status.projection ? digits((*status.projection).*end) : Json();
  };
  return {{"n", status.board.size()},
          {"count", status.total},
          {"scheme", status.scheme},
          {"done", status.done},
          {"units", status.units},
          {"units_done", status.units_done},
          {"units_confirmed", status.units_confirmed},
          {"disputed", status.disputed},
          {"settled", status.settled},
          {"damaged_files", status.damaged_files},
          {"done_per_hour", status.done_per_hour},
          {"seconds_left", status.seconds_left},
          {"shards", status.shards},
          {"unfinished_shards", status.unfinished_shards},
          {"contributions", status.contributions},
          {"units_repeated", status.units_repeated},
          {"wrong_devices", status.wrong_devices},
          {"units_distrusted", status.units_distrusted},
          {"projected_count", projected(&Projection::total)},
          {"projected_least", projected(&Projection::least)},
          {"projected_most", projected(&Projection::most)},
          {"expected_count", status.expected_total ? digits(*status.expected_total) : Json()},
          {"unexpected", !status.unexpected.empty()}};
}

}  // namespace

void print_json(int n, Count count, const Result& result, const std::optional<UniqueCounts>& unique) {
  Json object{{"n", n},
              {"count", count},
              {"method", name_of(result.method)},
              {"devices", result.devices},
              {"threads", result.threads},
              {"seconds", result.seconds},
              {"setup_seconds", result.setup_seconds}};
  if (unique) {
    object.update({{"unique", unique->unique},
                   {"total", unique->total},
                   {"half_turn", unique->half_turn},
                   {"quarter_turn", unique->quarter_turn}});
  }
  print(dump(object));
}

void print_json(int n, const Estimate& estimate) {
  print(dump({{"n", n},
              {"method", name_of(estimate.method)},
              {"devices", estimate.devices},
              {"threads", estimate.threads},
              {"seconds", estimate.seconds},
              {"seconds_least", estimate.seconds_least},
              {"seconds_most", estimate.seconds_most},
              {"gpu_hours", estimate.gpu_hours},
              {"units", estimate.units},
              {"longest_unit_seconds", estimate.longest_unit_seconds}}));
}

void print_json(int n, const SymmetricCounts& counts) {
  print(dump({{"n", n}, {"half_turn", counts.half_turn}, {"quarter_turn", counts.quarter_turn}}));
}

void print_json(const RunStatus& status) { print(dump(as_object(status))); }

void print_json(const Findings& findings) {
  print(dump({{"passed", findings.passed()},
              {"compared", findings.compared},
              {"mismatches", findings.mismatches},
              {"confirmed", findings.confirmed},
              {"repeated", findings.repeated},
              {"gained_nothing", findings.gained_nothing},
              {"file_total", findings.file_total},
              {"unfinished", !findings.unfinished.empty()},
              {"results", findings.results},
              {"inherited", findings.inherited},
              {"seed", findings.seed ? Json(std::to_string(*findings.seed)) : Json()},
              {"rules_out", findings.rules_out}}));
}

std::string to_json(const audit::Report& report) {
  Json runs = Json::array();
  for (const audit::ReportedRun& run : report.runs) {
    runs.push_back(as_object(run.status));
    runs.back().update({{"export", run.file},
                        {"sha256", run.exported.digest},
                        {"first_day", run.first_day},
                        {"last_day", run.last_day},
                        {"count_hours", run.hours(Role::kCount)},
                        {"verify_hours", run.hours(Role::kVerify)},
                        {"sample_hours", run.sample_hours}});
  }
  const auto unique = [&](Count UniqueCounts::* count) {
    return report.unique ? Json((*report.unique).*count) : Json();
  };
  const Json document{{"nqueens_report", 1},
                      {"n", report.runs.front().status.board.size()},
                      {"total", report.total},
                      {"confirmed", report.confirmed},
                      {"unique", unique(&UniqueCounts::unique)},
                      {"half_turn", unique(&UniqueCounts::half_turn)},
                      {"quarter_turn", unique(&UniqueCounts::quarter_turn)},
                      {"published", report.published ? Json(report.published->total) : Json()},
                      {"published_is_confirmed", report.published && report.published->confirmed},
                      {"faults", report.faults},
                      {"not_confirmed", report.not_confirmed},
                      {"runs", runs},
                      {"commands", report.commands},
                      {"authors", report.authors},
                      {"shared_code", report.shared_code},
                      {"next_steps", report.next_steps}};
  return dump(document, 2);
}

}  // namespace nqueens::cli
