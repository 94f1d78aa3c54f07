// Every field of a row, described once: its name in JSON and CSV, how it is read back, and its column in a table.
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "bench/output.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "run/published.hpp"

namespace nqueens::bench {
namespace {

/// Files are not read as Json, whose ordered objects take quadratic time to build.
using Parsed = nlohmann::json;

/// Rises when a field changes its meaning or goes. New fields leave it alone.
constexpr int kFormatVersion = 1;

constexpr std::size_t kMostBytes = std::size_t{64} << 20;
constexpr int kMostDepth = 8;
constexpr std::size_t kMostRows = 60'000;
constexpr std::size_t kMostStudies = 1'000;
constexpr std::size_t kLongestText = 65'536;

/// The numbers that a saved field may hold.
struct Range {
  double least;
  double most;
};
/// Wider than any time, ratio or energy, and narrow enough for a plot's axis.
constexpr Range kPositive{1e-15, 1e15};
constexpr Range kFromZero{0, kPositive.most};
constexpr Range kSizes{0, kMaxSize};
constexpr Range kDevices{1, INT_MAX};

/// One value of a saved file, and its name for messages. A missing one is null, since older releases lack some fields.
struct Saved {
  const Parsed& value;
  std::string_view name;

  [[noreturn]] void refuse() const { throw InputError(fmt::format("'{}' is missing or impossible", name)); }

  Saved operator[](std::string_view key) const {
    static const Parsed null;
    if (!value.is_object()) throw InputError(fmt::format("it has a {} in place of an object", value.type_name()));
    const auto found = value.find(std::string(key));
    return {found == value.end() ? null : *found, key};
  }

  [[nodiscard]] std::string text() const {
    if (value.is_null()) return "";
    if (!value.is_string()) refuse();
    const auto& text = value.get_ref<const std::string&>();
    if (text.size() > kLongestText) throw InputError(fmt::format("'{}' has over {} bytes", name, kLongestText));
    return printable(text);
  }

  [[nodiscard]] std::size_t choice(std::span<const std::string_view> words) const {
    const auto found = std::ranges::find(words, text());
    if (found == words.end()) refuse();
    return found - words.begin();
  }

  [[nodiscard]] std::vector<Saved> list(std::size_t most = kMostRows) const {
    if (!value.is_null() && !value.is_array()) refuse();
    if (value.size() > most) throw InputError(fmt::format("it has over {} {}", most, name));
    std::vector<Saved> items;
    for (const Parsed& item : value) items.push_back({item, name});
    return items;
  }

  template <typename Value>
  void read(Value& target, Range range) const {
    if constexpr (std::is_same_v<Value, bool>) {
      target = value == true;
    } else if constexpr (std::is_same_v<Value, std::string>) {
      target = text();
    } else if constexpr (std::is_same_v<Value, Count>) {
      if (!to_count(text())) refuse();
      target = Count::parse(text());
    } else if constexpr (std::is_arithmetic_v<Value>) {
      const bool is_number = std::is_integral_v<Value> ? value.is_number_integer() : value.is_number();
      if (!is_number || value < range.least || value > range.most) refuse();
      target = value;
    } else if (!value.is_null()) {
      read(target.emplace(), range);
    }
  }
};

// How a table writes its cells.

/// Three significant digits, or all those before the point.
std::string three_digits(double value) {
  return fmt::format("{:.{}f}", value, value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.09995 ? 2 : 3);
}

/// With a metric prefix.
std::string amount_text(double amount) {
  constexpr std::string_view kPrefixes = "kMGTPE";
  if (amount < 999.5) return fmt::format("{:.0f}", amount);
  std::size_t prefix = 0;
  for (amount /= 1e3; amount >= 999.5 && prefix + 1 < kPrefixes.size(); ++prefix) amount /= 1e3;
  return three_digits(amount) + kPrefixes[prefix];
}

std::string speedup_text(double speedup) { return three_digits(speedup) + "x"; }
std::string figure_text(double figure) { return figure < 999.5 ? three_digits(figure) : amount_text(figure); }
std::string whole_text(double figure) { return fmt::format("{:.0f}", figure); }
std::string percent_text(double share) { return fmt::format("{:.0f}%", 100 * share); }
std::string spread_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string phases_text(const Row& row) {
  if (!row.phases) return "";
  const auto percent = [&](double seconds) { return fmt::format("{:.0f}", 100 * seconds / row.seconds); };
  return fmt::format("{}/{}/{}/{}", percent(row.phases->expansion), percent(row.phases->copies),
                     percent(row.phases->kernel), percent(row.phases->reduction));
}

/// The kind of work that a table shows.
std::string_view main_work(const Row& row) { return row.work.of(kLeaves) > 0 ? kLeaves : kNodes; }

std::string work_text(double amount, std::string_view unit) {
  return amount > 0 ? amount_text(amount).append(unit) : "";
}

std::string marks_text(const Row& row) {
  std::vector<std::string> marks;
  if (row.series.simulated) marks.emplace_back("simulated");
  if (row.disturbed) marks.emplace_back("disturbed");
  if (row.earlier_seconds && row.changed == true)
    marks.emplace_back(row.seconds < *row.earlier_seconds ? "faster" : "slower");
  for (const std::string& reason : row.energy.throttling) marks.push_back("throttled by " + reason);
  if (row.citation) {
    marks.push_back(fmt::format("authors' {} time", row.series.timing()));
  } else if (row.series.kernel_timed) {
    marks.emplace_back("by its own clock");
  }
  return fmt::to_string(fmt::join(marks, ", "));
}

struct Field {
  /// In JSON and CSV. Empty if only tables have the field.
  std::string name;
  std::function<Json(const Row&)> value;
  /// Null for a field that follows from others.
  std::function<void(Row&, const Saved&)> read;

  // Only for a field that tables show.
  int place = 0;
  std::string heading;
  std::function<std::string(const Row&)> cell;
  std::string footnote;
  bool numeric = true;

  /// Gives a number the column at `at`, from the left.
  Field shown(int at, const char* title, std::string (*format)(double), std::string note = "") {
    cell = [format, get = value](const Row& row) { return get(row).is_null() ? "" : format(get(row)); };
    return {name, value, read, at, title, cell, std::move(note)};
  }
};

/// A member of Row, or a member of one of its members.
Field stored(const char* name, Range range, auto... path) {
  return {name, [=](const Row& row) { return Json((row.*....*path)); },
          [=](Row& row, const Saved& saved) { saved.read((row.*....*path), range); }};
}

Field column(int place, const char* heading, decltype(Field::cell) cell, std::string footnote = "") {
  return {.place = place, .heading = heading, .cell = std::move(cell), .footnote = std::move(footnote)};
}

Field text_column(int place, const char* heading, decltype(Field::cell) cell) {
  return {.place = place, .heading = heading, .cell = std::move(cell), .numeric = false};
}

Field phase(const char* name, double PhaseTimes::* member) {
  return {name, [=](const Row& row) { return row.phases ? Json((*row.phases).*member) : Json(); },
          [=](Row& row, const Saved& saved) {
            if (saved.value.is_null()) return;
            if (!row.phases) row.phases.emplace();
            saved.read((*row.phases).*member, kFromZero);
          }};
}

Field work(std::string_view kind) {
  return {std::string(kind),
          [=](const Row& row) { return null_unless(row.work.of(kind) > 0, Count(row.work.of(kind))); },
          [=](Row& row, const Saved& saved) {
            if (!saved.text().empty() && !to_number(saved.text())) saved.refuse();
            row.work.add(kind, to_number(saved.text()).value_or(0));
          }};
}

Field rate(std::string_view kind) {
  return {fmt::format("{}_per_second", kind), [=](const Row& row) {
            return null_unless(row.work.of(kind) > 0, static_cast<double>(row.work.of(kind)) / row.seconds);
          }};
}

Field cited(const char* name, std::string Citation::* member) {
  return {name, [=](const Row& row) { return row.citation ? Json((*row.citation).*member) : Json(); },
          [=](Row& row, const Saved& saved) {
            if (row.citation) (*row.citation).*member = saved.text();
          }};
}

/// In the order of JSON and CSV, which is also the order of reading. They refer to `results`.
std::vector<Field> fields_of(const Results& results) {
  const auto origin = [&](const Row& row) { return row.origin ? results.origins.at(*row.origin) : Origin{}; };
  return {
      stored("n", kSizes, &Row::n).shown(1, "n", whole_text),
      stored("engine", {}, &Row::series, &Series::engine),
      text_column(3, "engine", [](const Row& row) { return row.series.engine; }),
      {"series", [](const Row& row) { return label_of(row.series); }},
      text_column(4, "settings",
                  [](const Row& row) { return row.citation ? row.citation->gpu : settings_of(row.series); }),
      {"kind", [](const Row& row) { return kKindNames.at(static_cast<std::size_t>(row.series.kind)); },
       [](Row& row, const Saved& saved) {
         row.series.kind = static_cast<Series::Kind>(saved.choice(kKindNames));
         if (row.series.kind == Series::Kind::kPublished) row.citation.emplace();
       }},
      stored("threads", kDevices, &Row::series, &Series::threads),
      stored("gpus", kDevices, &Row::series, &Series::gpus),
      stored("depth", kSizes, &Row::depth),
      {"symmetry", [](const Row& row) { return row.series.symmetry ? Json(name_of(*row.series.symmetry)) : Json(); },
       [](Row& row, const Saved& saved) {
         if (!saved.text().empty()) row.series.symmetry = static_cast<Symmetry>(saved.choice(kSymmetryNames));
       }},
      stored("count", {}, &Row::count),
      stored("seconds", kPositive, &Row::seconds).shown(5, "median", time_text),
      {"min_seconds",
       [](const Row& row) { return row.samples.empty() ? Json() : Json(std::ranges::min(row.samples)); }},
      {"max_seconds",
       [](const Row& row) { return row.samples.empty() ? Json() : Json(std::ranges::max(row.samples)); }},
      stored("spread", kFromZero, &Row::spread).shown(6, "spread", spread_text),
      stored("disturbed", {}, &Row::disturbed),
      stored("simulated", {}, &Row::series, &Series::simulated),
      stored("speedup_over_baseline", kPositive, &Row::over_baseline),
      stored("baseline_extrapolated", {}, &Row::baseline_extrapolated),
      column(10, "vs baseline",
             [](const Row& row) {
               return row.over_baseline ? (row.baseline_extrapolated ? "~" : "") + speedup_text(*row.over_baseline)
                                        : "";
             }),
      stored("speedup_over_cpu", kPositive, &Row::over_cpu)
          .shown(11, "vs CPU", speedup_text, "vs CPU: the speed-up over the same method on all cores"),
      stored("setup_seconds", kFromZero, &Row::setup_seconds),
      phase("expansion_seconds", &PhaseTimes::expansion),
      phase("copies_seconds", &PhaseTimes::copies),
      phase("kernel_seconds", &PhaseTimes::kernel),
      phase("reduction_seconds", &PhaseTimes::reduction),
      column(14, "phases %", phases_text, "phases: host expansion/copies/kernel/reduction, which overlap on a GPU"),
      work(kTriples),
      work(kNodes),
      work(kLeaves),
      rate(kTriples),
      rate(kNodes),
      rate(kLeaves),
      column(15, "triples", [](const Row& row) { return work_text(row.work.of(kTriples), ""); }),
      column(16, "work",
             [](const Row& row) { return work_text(row.work.of(main_work(row)), fmt::format(" {}", main_work(row))); }),
      column(17, "rate", [](const Row& row) { return work_text(row.work.of(main_work(row)) / row.seconds, "/s"); }),
      stored("earlier_seconds", kPositive, &Row::earlier_seconds).shown(8, "earlier", time_text),
      stored("changed", {}, &Row::changed),
      column(9, "change",
             [](const Row& row) {
               return row.earlier_seconds ? fmt::format("{:+.1f}%", 100 * (row.seconds / *row.earlier_seconds - 1))
                                          : "";
             }),
      {"timing", [](const Row& row) { return row.series.timing(); },
       [](Row& row, const Saved& saved) { row.series.kernel_timed = saved.text() == "kernel"; }},
      cited("published_card", &Citation::gpu),
      cited("published_source", &Citation::source),
      {"study", [](const Row& row) { return row.origin ? Json(*row.origin + 1) : Json(); },
       [&](Row& row, const Saved& saved) {
         std::optional<int> study;
         saved.read(study, {1, static_cast<double>(results.origins.size())});
         row.origin = row.citation ? std::nullopt : std::optional(study.value_or(1) - 1);
       }},
      text_column(2, "study",
                  [=, &results](const Row& row) {
                    return row.origin && results.origins.size() > 1
                               ? fmt::format("{} {}", *row.origin + 1, origin(row).fact("host"))
                               : "";
                  }),
      {"machine",
       [=](const Row& row) {
         return null_unless(row.origin.has_value(), origin(row).fact("host") + ": " + hardware_of(origin(row)));
       }},
      stored("process_seconds", kPositive, &Row::process_seconds)
          .shown(7, "process", time_text,
                 "process: with start-up. A speed-up uses this for both sides if either was timed as a whole process"),
      {"reference", [&](const Row& row) { return null_unless(row.over_reference.has_value(), results.reference); }},
      Field{"speedup_over_reference", &Row::over_reference}.shown(
          12, "vs reference", speedup_text, "vs reference: the speed-up over " + results.reference),
      Field{"efficiency", &Row::efficiency}.shown(
          13, "efficiency", percent_text, "efficiency: the speed of each thread or GPU, against that with the fewest"),
      stored("joules", kPositive, &Row::energy, &Energy::joules).shown(18, "joules", figure_text),
      Field{"solutions_per_joule", &Row::solutions_per_joule}.shown(19, "solutions/J", figure_text),
      stored("cpu_joules", kPositive, &Row::energy, &Energy::cpu_joules),
      stored("card_joules", kPositive, &Row::energy, &Energy::gpu_joules),
      stored("card_watts", kPositive, &Row::energy, &Energy::gpu_watts).shown(20, "watts", figure_text),
      stored("card_mhz", kFromZero, &Row::energy, &Energy::gpu_mhz).shown(21, "MHz", whole_text),
      {"throttling",
       [](const Row& row) {
         const std::string reasons = fmt::to_string(fmt::join(row.energy.throttling, ", "));
         return null_unless(row.energy.gpu_mhz.has_value(), reasons.empty() ? "none" : reasons);
       },
       [](Row& row, const Saved& saved) {
         const std::string reasons = saved.text();
         for (const std::string_view reason : split_at(reasons, ',')) {
           if (!reason.empty() && reason != "none") row.energy.throttling.emplace(trimmed(reason));
         }
       }},
      text_column(22, "notes", marks_text),
  };
}

Json object_of(const Row& row, std::span<const Field> fields) {
  Json object;
  for (const Field& field : fields) {
    if (field.value) object[field.name] = field.value(row);
  }
  return object;
}

Json object_of(const Origin& origin) {
  Json object{{"state", name_of(origin.state)}, {"failure", null_unless(!origin.failure.empty(), origin.failure)}};
  for (const char* name : kFactNames) object["environment"][name] = origin.fact(name);
  object["startup_seconds"] = origin.startup_seconds;
  return object;
}

/// The facts that hold for every study, and the state of one that is not complete.
Origin common_origin(std::span<const Origin> origins) {
  Origin common = origins.front();
  for (const Origin& origin : origins.subspan(1)) {
    std::erase_if(common.facts, [&](const auto& fact) { return origin.fact(fact.first) != fact.second; });
    if (origin.state != State::kComplete) common = {common.facts, origin.state, origin.failure};
    common.startup_seconds.reset();
  }
  return common;
}

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (!value.is_string()) return value.dump();
  const std::string text = value;
  // A spreadsheet takes a cell that starts with one of these for a formula, even in quotes.
  std::string safe = text.find_first_of("=+-@") == text.find_first_not_of(' ') && !text.empty() ? "'" + text : text;
  if (safe.find_first_of(",;\"") == std::string::npos) return safe;
  return (std::ostringstream() << std::quoted(safe, '"', '"')).str();
}

Parsed parse_within_limits(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (char byte = 0; bytes.size() <= kMostBytes && file.get(byte);) bytes += byte;
  if (bytes.size() > kMostBytes) throw InputError("it has over 64 MB");
  if (!file.eof()) throw InputError(std::generic_category().message(errno));
  std::istringstream stream(std::move(bytes));
  LineReader reader(stream, 2 * kMostBytes);
  std::string text;
  while (const std::optional<std::string_view> line = reader.next()) text.append(*line) += '\n';
  // This pass keeps nothing.
  std::ignore = Parsed::parse(text, [](int depth, auto /*event*/, const auto& /*parsed*/) {
    if (depth > kMostDepth) throw InputError(fmt::format("it is nested over {} deep", kMostDepth));
    return false;
  });
  return Parsed::parse(text);
}

/// bench writes a row only after checking its count, so any other count means that the row was changed.
void check_count(const Row& row, const Saved& saved) {
  if (!row.count && row.citation) return;
  if (!row.count) saved.refuse();
  const std::optional<Published> published = published_total(row.n);
  if (published && published->total == row.count) return;
  throw InputError(fmt::format("'count' is {} for n={}, but {}", row.count->to_string(), row.n,
                               published ? "the published count is " + published->total.to_string()
                                         : "there is no published count to check it against"));
}

Row read_row(const Saved& saved, std::span<const Field> fields) {
  Row row;
  for (const Field& field : fields) {
    if (field.read) field.read(row, saved[field.name]);
  }
  for (const Saved& sample : saved["samples"].list()) sample.read(row.samples.emplace_back(), kPositive);
  check_count(row, saved["count"]);
  if (row.series.engine.empty()) saved["engine"].refuse();
  // A depth that the engine chose is no setting of the series.
  if (saved["series"].text().find(", depth ") != std::string::npos) row.series.depth = row.depth;
  for (const UsualEngine& engine : usual_engines()) {
    if (row.series.kind <= Series::Kind::kCuda && engine.name == row.series.engine) row.series.method = engine.method;
  }
  return row;
}

Origin read_origin(const Saved& study) {
  Origin origin{.state = static_cast<State>(study["state"].choice(kStateNames)), .failure = study["failure"].text()};
  study["startup_seconds"].read(origin.startup_seconds, kFromZero);
  for (const char* name : kFactNames) origin.facts[name] = study["environment"][name].text();
  return origin;
}

Results read_document(const Saved& document) {
  const Parsed& version = document["nqueens_bench"].value;
  if (!version.is_null() && !version.is_number()) document["nqueens_bench"].refuse();
  if (!version.is_null() && version != kFormatVersion) throw InputError("another version of nqueens wrote it");
  if (version.is_null() || document["rows"].value.is_null()) throw InputError("it has no results");

  Results results{.origins = {}, .reference = document["reference"].text()};
  for (const Saved& study : document["studies"].list(kMostStudies)) results.origins.push_back(read_origin(study));
  if (results.origins.empty()) results.origins.push_back(read_origin(document));
  for (const Saved& remark : document["remarks"].list()) results.remarks.push_back(remark.text());
  const std::vector<Field> fields = fields_of(results);
  for (const Saved& row : document["rows"].list()) {
    try {
      results.rows.push_back(read_row(row, fields));
    } catch (const InputError& error) {
      throw InputError(fmt::format("in row {}, {}", results.rows.size() + 1, error.what()));
    }
  }
  return results;
}

}  // namespace

std::string time_text(double seconds) {
  return seconds < 0.9995 ? three_digits(seconds * 1e3) + " ms" : three_digits(seconds) + " s";
}

std::vector<Column> columns_of(const Results& results) {
  std::vector<Field> fields = fields_of(results);
  std::ranges::sort(fields, {}, &Field::place);
  std::vector<Column> columns;
  for (const Field& field : fields) {
    if (!field.cell) continue;
    Column column{field.heading, field.numeric, {}, field.footnote};
    for (const Row& row : results.rows) column.cells.push_back(field.cell(row));
    if (!std::ranges::all_of(column.cells, &std::string::empty)) columns.push_back(column);
  }
  return columns;
}

std::string to_json(const Results& results) {
  Json document{{"nqueens_bench", kFormatVersion}};
  document.update(object_of(common_origin(results.origins)));
  for (const Origin& origin : results.origins) {
    if (results.origins.size() > 1) document["studies"].push_back(object_of(origin));
  }
  document["reference"] = null_unless(!results.reference.empty(), results.reference);
  document["remarks"] = results.remarks;
  document["rows"] = Json::array();
  const std::vector<Field> fields = fields_of(results);
  for (const Row& row : results.rows) document["rows"].emplace_back(object_of(row, fields))["samples"] = row.samples;
  return dump(document, 2);
}

std::string to_csv(const Results& results) {
  const std::vector<Field> fields = fields_of(results);
  // Scripts may read columns by position, so `state` and the environment keep their place before the column `study`.
  const auto study_number = std::ranges::find(fields, "study", &Field::name);
  const auto with_study = [&](const Row& row) {
    const Json study = object_of(row.origin ? results.origins.at(*row.origin) : Origin{});
    Json object = object_of(row, {fields.begin(), study_number});
    object["state"] = null_unless(row.origin.has_value(), study["state"]);
    object["startup_seconds"] = study["startup_seconds"];
    object.update(study["environment"]);
    object.update(object_of(row, {study_number, fields.end()}));
    return object;
  };
  std::vector<std::string> cells;
  const Json names = with_study({});
  for (const auto& field : names.items()) cells.push_back(field.key());
  std::string text = fmt::format("{}\n", fmt::join(cells, ","));
  for (const Row& row : results.rows) {
    const Json object = with_study(row);
    std::transform(object.begin(), object.end(), cells.begin(), csv_cell);
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

Results read_results(std::filesystem::path path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) path /= "results.json";
  const auto refusal = [&](std::string_view cause) {
    return InputError(
        fmt::format("cannot read {}, which must be the JSON of an earlier bench: {}", path.string(), cause));
  };
  try {
    return read_document({parse_within_limits(path), ""});
  } catch (const InputError& error) {
    throw refusal(error.what());
  } catch (const Parsed::exception& error) {
    const std::string_view message = error.what();
    throw refusal(message.substr(message.find(' ') + 1, 200));  // after the library's error code
  }
}

}  // namespace nqueens::bench
