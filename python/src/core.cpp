// nqueens._core: the public C++ API as it is. The Python modules beside it check arguments, and make it feel like
// Python.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "nqueens/nqueens.hpp"
#include "task.hpp"
#include "values.hpp"

namespace nqueens::python {
namespace {

using Path = std::filesystem::path;

std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// A task, and how its result becomes a Python object.
struct Call {
  std::shared_ptr<Task> task;
  nb::object (*convert)(const std::any&);
};

template <typename Function>
Call start(const Options& options, const Function& function) {
  using Value = std::invoke_result_t<Function, Task&, const Options&>;
  return {Task::start(options, function),
          [](const std::any& value) { return Values::of(std::any_cast<const Value&>(value)); }};
}

Item item_of(auto value) {
  return [value = std::move(value)] { return Values::of(value); };
}

/// Stands in Options::pool until the call has a task, whose own pool then takes its place.
const Pool kPythonPool;

/// Its orders come out of the task's polls, and its deliveries are sent to the task.
Pool pool_of(Task& task) {
  const auto begin = [&task](const Order& order, auto units) {
    task.add(item_of(std::pair(order, std::vector(units.begin(), units.end()))));
  };
  const auto collect = [&task] {
    std::vector<Delivery> deliveries;
    for (std::any& one : task.receive(std::chrono::milliseconds(100)))
      deliveries.push_back(std::any_cast<Delivery>(std::move(one)));
    return deliveries;
  };
  return {begin, collect};
}

/// Binds a function that takes Options last.
template <typename... Arguments, typename Function>
void bind_call(nb::module_& module, const char* name, Function function) {
  module.def(name, [function](const Arguments&... arguments, const Options& given) {
    return start(given, [=](Task& task, Options options) {
      const Pool pool = pool_of(task);
      if (options.pool != nullptr) options.pool = &pool;
      return function(arguments..., options);
    });
  });
}

template <typename Failure>
void translate(const char* name) {
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* class_name) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Failure& failure) {
          const nb::object type = nb::module_::import_("nqueens.errors").attr(static_cast<const char*>(class_name));
          PyErr_SetObject(type.ptr(), Values::of(std::string(failure.what())).ptr());
        }
      },
      const_cast<char*>(name));
}

void bind_errors() {
  translate<Error>("Error");  // the last one registered is tried first
  translate<InputError>("InputError");
  translate<DeviceError>("DeviceError");
  translate<StorageError>("StorageError");
  translate<MismatchError>("MismatchError");
  translate<UnfinishedError>("UnfinishedError");
}

void bind_board(nb::module_& module) {
  nb::class_<Board>(module, "Board")
      .def(nb::init<int>())
      .def("place_queens", [](Board& board, const nb::bytes& squares) { board.place_queens(text_of(squares)); })
      .def("block_squares", [](Board& board, const nb::bytes& squares) { board.block_squares(text_of(squares)); })
      .def("refuse_chess_names", [](Board& board) { board.refuse_chess_names(); })
      .def("refuses_chess_names", &Board::refuses_chess_names)
      .def("size", &Board::size)
      .def("has_queen", [](const Board& board, int row, int column) { return board.has_queen({row, column}); })
      .def("is_blocked", [](const Board& board, int row, int column) { return board.is_blocked({row, column}); });
  module.def(
      "read_board",
      [](const nb::bytes& text, std::optional<int> size) {
        std::istringstream input(text_of(text));
        return read_board(input, size);
      },
      nb::arg(), nb::arg().none());
}

void bind_options(nb::module_& module) {
  nb::enum_<Method>(module, "Method")
      .value("split", Method::kSplit)
      .value("dfs", Method::kDfs)
      .value("baseline", Method::kBaseline);
  nb::enum_<Device>(module, "Device")
      .value("auto", Device::kAuto)
      .value("cpu", Device::kCpu)
      .value("cuda", Device::kCuda);
  nb::enum_<Symmetry>(module, "Symmetry")
      .value("none", Symmetry::kNone)
      .value("mirror", Symmetry::kMirror)
      .value("full", Symmetry::kFull);
  nb::class_<Shard>(module, "Shard")
      .def(nb::init<std::uint64_t, std::uint64_t, std::uint64_t, decltype(Shard::more)>());
  nb::class_<RecordRun>(module, "RecordRun").def(nb::init<Path, Shard>());
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def_rw("method", &Options::method)
      .def_rw("device", &Options::device)
      .def_rw("cards", &Options::cards)
      .def_rw("threads", &Options::threads)
      .def_rw("depth", &Options::depth)
      .def_rw("symmetry", &Options::symmetry)
      .def_rw("memory", &Options::memory)
      .def_rw("record", &Options::record)
      .def_rw("transposed", &Options::transposed)
      .def("use_pool", [](Options& options) { options.pool = &kPythonPool; });
  nb::enum_<Part>(module, "Part").value("ring", Part::kRing).value("term", Part::kTerm).value("plain", Part::kPlain);
  nb::class_<TripleOptions>(module, "TripleOptions").def(nb::init<int, bool, bool, Shard, std::uint64_t>());
  nb::class_<VerifyOptions>(module, "VerifyOptions")
      .def_ro("size", &VerifyOptions::size)
      .def(nb::init<std::optional<std::uint64_t>, std::optional<std::uint64_t>, Shard, std::optional<Path>,
                    std::optional<int>>(),
           nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg().none(), nb::arg().none());
}

using Units = std::vector<std::uint64_t>;

void send_delivery(const Call& call, std::string id, std::string program, std::string binary, std::string host,
                   std::string device, std::string engine, double seconds,
                   const std::vector<std::pair<std::uint64_t, nb::int_>>& values) {
  Delivery delivery{std::move(id),   std::move(program), std::move(binary),
                    std::move(host), std::move(device),  std::move(engine),
                    seconds};
  for (const auto& [unit, value] : values) delivery.values.emplace_back(unit, Count::parse(nb::str(value).c_str()));
  call.task->send(std::move(delivery));
}

/// Its units are sent to the task, and its deliveries come out of the task's polls.
Call start_serving(const Order& order, const Options& given) {
  return start(given, [order](Task& task, const Options& options) {
    const auto take = [&] {
      Units all;
      for (const std::any& units : task.receive({}))
        std::ranges::copy(std::any_cast<const Units&>(units), std::back_inserter(all));
      return all;
    };
    serve(order, take, [&](const Delivery& delivery) { task.add(item_of(delivery)); }, options);
    return true;
  });
}

void bind_listings(nb::module_& module) {
  module.def("list_solutions", [](const Board& board, bool unique) {
    return start({}, [=](Task& task, const Options& options) {
      const auto add = [&](Solution solution) {
        return task.add(item_of(std::vector(solution.begin(), solution.end())), 1024);
      };
      return list(board, add, {unique, options.stop});
    });
  });
  module.def("list_triples", [](int n, const TripleOptions& selection, const Options& given) {
    return start(given, [=](Task& task, const Options& options) {
      const auto add = [&](std::span<const ListedTriple> triples) {
        const auto as_bytes = [chunk = std::vector(triples.begin(), triples.end())] {
          return nb::bytearray(chunk.data(), std::span(chunk).size_bytes());
        };
        return task.add(as_bytes, 2);
      };
      return list_triples(n, selection, add, options);
    });
  });
}

void bind_calls(nb::module_& module) {
  nb::class_<Call>(module, "Call")
      .def("poll",
           [](const Call& call) {
             const Events events = call.task->poll();
             return nb::make_tuple(events.finished, Values::of(events.progress), Values::of(events.messages),
                                   Values::of(events.items));
           })
      .def("finished", [](const Call& call) { return call.task->finished(); })
      .def("send_delivery", send_delivery)
      .def("send_units", [](const Call& call, Units units) { call.task->send(std::move(units)); })
      .def("has_mail", [](const Call& call) { return call.task->has_mail(); })
      .def("stop", [](const Call& call) { call.task->stop(); })
      .def("result", [](const Call& call) { return call.convert(call.task->result()); });

  bind_call<Board>(module, "count", nb::overload_cast<const Board&, const Options&>(count));
  bind_call<Board>(module, "try_count", try_count);
  bind_call<int>(module, "count_unique", count_unique);
  bind_call<int>(module, "count_symmetric", count_symmetric);
  bind_call<Board>(module, "estimate", estimate);
  bind_call<Path>(module, "run_status", run_status);
  bind_call<Path>(module, "export_run", export_run);
  bind_call<Path, VerifyOptions>(module, "verify_run", verify_run);
  bind_call<Path, VerifyOptions>(module, "verify_file", verify_file);
  module.def("list_devices", [] { return start({}, [](Task&, const Options&) { return list_devices(); }); });
  using Items = std::vector<std::uint32_t>;
  bind_call<int, Part, Items>(module, "count_parts", count_parts);
  bind_call<int, Items>(module, "count_units", count_units);
  bind_call<int, Items>(module, "count_chunks", count_chunks);
  bind_call<>(module, "selftest", [](const Options& options) {
    std::vector<std::pair<std::string, bool>> results;
    static_cast<void>(
        selftest(options, [&](std::string_view device, bool passed) { results.emplace_back(device, passed); }));
    return results;
  });
  nb::class_<Order>(module, "Order").def(nb::init<std::string, std::string, std::string, std::vector<std::string>>());
  module.def("serve", start_serving);
}

/// Exit handlers run last to first, so this one ends the process before CUDA's could wait for a GPU.
void skip_exit_handlers() {
  on_exit(
      [](int status, void*) {
        static_cast<void>(std::fflush(nullptr));
        std::_Exit(status);
      },
      nullptr);
}

}  // namespace
}  // namespace nqueens::python

NB_MODULE(_core, module) {
  nanobind::set_leak_warnings(false);  // a daemon thread that is still counting keeps its objects to the end
  nqueens::python::bind_errors();
  nqueens::python::bind_board(module);
  nqueens::python::bind_options(module);
  nqueens::python::bind_calls(module);
  nqueens::python::bind_listings(module);
  module.def("build_info", [] { return nqueens::python::Values::of(nqueens::build_info()); });
  module.def("has_hung_card", nqueens::has_hung_card);
  module.def("skip_exit_handlers", nqueens::python::skip_exit_handlers);
  module.attr("version") = nqueens::python::Values::of(nqueens::build_info().version);
}
