#include "bench/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <system_error>
#include <tuple>

#include "audit/published.hpp"
#include "base/line_reader.hpp"
#include "base/text.hpp"
#include "bench/records.hpp"
#include "methods/table.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

using Parsed = nlohmann::json;

constexpr std::size_t kMostBytes = std::size_t{64} << 20;
constexpr int kMostDepth = 8;
constexpr std::size_t kMostRows = 60'000;
constexpr std::size_t kMostStudies = 1'000;
constexpr std::size_t kLongestText = 65'536;
/// Wide of any time, ratio or energy, and narrow enough for a plot's axis.
constexpr double kLeastFigure = 1e-15;
constexpr double kMostFigure = 1e15;

std::string read_text(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  for (char byte = 0; bytes.size() <= kMostBytes && file.get(byte);) bytes += byte;
  if (bytes.size() > kMostBytes) throw InputError("it has over 64 MB");
  if (!file.eof()) throw InputError(std::generic_category().message(errno));
  std::istringstream stream(std::move(bytes));
  LineReader reader(stream, 2 * kMostBytes);
  std::string text;
  while (const std::optional<std::string_view> line = reader.next()) text.append(*line) += '\n';
  return text;
}

/// Not as ordered_json, whose objects take quadratic time to read.
Parsed parse_within_limits(const std::string& text) {
  // This pass keeps nothing.
  std::ignore = Parsed::parse(text, [](int depth, auto /*event*/, const auto& /*parsed*/) {
    if (depth > kMostDepth) throw InputError(fmt::format("it is nested over {} deep", kMostDepth));
    return false;
  });
  return Parsed::parse(text);
}

/// The fields of one object. One that is missing is null, as older releases lack some.
class Fields {
 public:
  explicit Fields(const Parsed& object) : object_(object) {
    if (!object.is_object()) throw InputError(fmt::format("it has a {} in place of an object", object.type_name()));
  }

  [[nodiscard]] const Parsed& at(const char* name) const {
    static const Parsed null;
    return object_.contains(name) ? object_.at(name) : null;
  }

  [[nodiscard]] bool flag(const char* name) const { return at(name) == true; }
  [[nodiscard]] std::string text(const char* name) const { return at(name).is_null() ? "" : text_of(at(name), name); }

  [[nodiscard]] std::optional<double> number(const char* name, double least = kLeastFigure) const {
    return at(name).is_null() ? std::nullopt : std::optional(number_of(at(name), name, least));
  }

  [[nodiscard]] std::optional<int> whole(const char* name, int least, int most) const {
    const Parsed& value = at(name);
    if (value.is_null()) return std::nullopt;
    if (!value.is_number_integer() || value < least || value > most) refuse(name);
    return value.get<int>();
  }

  [[nodiscard]] std::size_t choice(const char* name, std::span<const std::string_view> words) const {
    const auto found = std::ranges::find(words, text(name));
    if (found == words.end()) refuse(name);
    return found - words.begin();
  }

  [[nodiscard]] std::span<const Parsed> list(const char* name, std::size_t most = kMostRows) const {
    if (at(name).is_null()) return {};
    if (!at(name).is_array()) refuse(name);
    if (at(name).size() > most) throw InputError(fmt::format("it has over {} {}", most, name));
    return at(name).get_ref<const Parsed::array_t&>();
  }

  template <typename Value>
  static Value required(std::optional<Value> value, const char* name) {
    if (!value) refuse(name);
    return *value;
  }

  static std::string text_of(const Parsed& value, const char* name) {
    if (!value.is_string()) refuse(name);
    const auto& text = value.get_ref<const std::string&>();
    if (text.size() > kLongestText) throw InputError(fmt::format("'{}' has over {} bytes", name, kLongestText));
    return printable(text);
  }

  static double number_of(const Parsed& value, const char* name, double least = kLeastFigure) {
    if (!value.is_number() || value < least || value > kMostFigure) refuse(name);
    return value;
  }

  [[noreturn]] static void refuse(const char* name) {
    throw InputError(fmt::format("'{}' is missing or impossible", name));
  }

 private:
  const Parsed& object_;
};

Series read_series(const Fields& row) {
  const std::string label = row.text("series");
  Series series{.kind = static_cast<Series::Kind>(row.choice("kind", kKindNames)),
                .engine = row.text("engine"),
                .threads = row.whole("threads", 1, INT_MAX),
                .gpus = row.whole("gpus", 1, INT_MAX),
                .depth = row.whole("depth", 0, kMaxSize),
                .simulated = row.flag("simulated"),
                .kernel_timed = row.text("timing") == "kernel"};
  if (!row.text("symmetry").empty()) series.symmetry = static_cast<Symmetry>(row.choice("symmetry", kSymmetryNames));
  // The field also has a depth that the engine chose.
  if (label.find(", depth ") == std::string::npos) series.depth.reset();
  if (series.engine.empty()) series = {.kind = series.kind, .engine = label};
  if (series.engine.empty()) Fields::refuse("series");
  for (const UsualEngine& engine : usual_engines()) {
    if (series.kind <= Series::Kind::kCuda && engine.name == series.engine) series.method = engine.method;
  }
  return series;
}

Energy read_energy(const Fields& row) {
  Energy energy{row.number("joules"), row.number("cpu_joules"), row.number("card_joules"), row.number("card_watts"),
                row.number("card_mhz", 0)};
  const std::string reasons = row.text("throttling");
  for (const std::string_view reason : split_at(reasons, ',')) {
    if (!reason.empty() && reason != "none") energy.throttling.emplace(trimmed(reason));
  }
  return energy;
}

/// bench writes a row only after checking its count, so any other count means that the row was changed.
void check_count(const Row& row) {
  if (!row.count && row.series.kind == Series::Kind::kPublished) return;
  const std::string count = Fields::required(row.count, "count").to_string();
  const std::optional<audit::Published> published = audit::published_total(row.n);
  if (published && published->total == row.count) return;
  throw InputError(fmt::format("'count' is {} for n={}, but {}", count, row.n,
                               published ? "the published count is " + published->total.to_string()
                                         : "there is no published count to check it against"));
}

Row read_row(const Fields& fields, std::size_t studies) {
  Row row{.series = read_series(fields),
          .n = Fields::required(fields.whole("n", 0, kMaxSize), "n"),
          .seconds = Fields::required(fields.number("seconds"), "seconds"),
          .spread = fields.number("spread", 0),
          .process_seconds = fields.number("process_seconds"),
          .depth = fields.whole("depth", 0, kMaxSize),
          .setup_seconds = fields.number("setup_seconds", 0),
          .energy = read_energy(fields),
          .disturbed = fields.flag("disturbed"),
          .origin = fields.whole("study", 1, static_cast<int>(studies)).value_or(1) - 1,
          .over_baseline = fields.number("speedup_over_baseline"),
          .baseline_extrapolated = fields.flag("baseline_extrapolated"),
          .over_cpu = fields.number("speedup_over_cpu")};
  for (const Parsed& sample : fields.list("samples")) row.samples.push_back(Fields::number_of(sample, "samples"));
  if (!fields.at("count").is_null()) row.count = Fields::required(to_count(fields.text("count")), "count");
  check_count(row);
  for (const std::string_view work : {kTriples, kNodes, kLeaves}) {
    const std::string name(work);
    const std::string amount = fields.text(name.c_str());
    if (!amount.empty()) row.work.add(work, Fields::required(to_number(amount), name.c_str()));
  }
  const auto phase = [&](const char* name) { return fields.number(name, 0).value_or(0); };
  if (!fields.at("kernel_seconds").is_null()) {
    row.phases = {phase("expansion_seconds"), phase("copies_seconds"), phase("kernel_seconds"),
                  phase("reduction_seconds")};
  }
  if (const auto seconds = fields.number("earlier_seconds")) row.earlier = {*seconds, fields.flag("changed")};
  if (row.series.kind == Series::Kind::kPublished) {
    row.origin.reset();
    row.citation = {fields.text("published_card"), fields.text("published_source")};
  }
  return row;
}

Origin read_origin(const Fields& study) {
  Origin origin{
      .state = study.at("state").is_null() ? State::kComplete : static_cast<State>(study.choice("state", kStateNames)),
      .failure = study.text("failure"),
      .startup_seconds = study.number("startup_seconds", 0)};
  const Fields environment(study.at("environment"));
  for (const char* name : kFactNames) origin.facts[name] = environment.text(name);
  return origin;
}

Results read_document(const Fields& document) {
  const Parsed& version = document.at("nqueens_bench");
  if (!version.is_null() && version != kFormatVersion) throw InputError("another version of nqueens wrote it");
  if (version.is_null() || document.at("rows").is_null()) throw InputError("it has no results");
  Results results{.origins = {}, .reference = document.text("reference")};
  for (const Parsed& study : document.list("studies", kMostStudies))
    results.origins.push_back(read_origin(Fields(study)));
  if (results.origins.empty()) results.origins.push_back(read_origin(document));
  for (const Parsed& remark : document.list("remarks")) results.remarks.push_back(Fields::text_of(remark, "remarks"));
  for (const Parsed& row : document.list("rows")) {
    try {
      results.rows.push_back(read_row(Fields(row), results.origins.size()));
    } catch (const InputError& error) {
      throw InputError(fmt::format("in row {}, {}", results.rows.size() + 1, error.what()));
    }
  }
  return results;
}

}  // namespace

std::string as_utf8(std::string_view text) {
  return Parsed::parse(Parsed(text).dump(-1, ' ', false, Parsed::error_handler_t::replace));
}

Results read_results(std::filesystem::path path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) path /= "results.json";
  const auto refusal = [&](std::string_view cause) {
    return InputError(
        fmt::format("cannot read {}, which must be the JSON of an earlier bench: {}", path.string(), cause));
  };
  try {
    return read_document(Fields(parse_within_limits(read_text(path))));
  } catch (const InputError& error) {
    throw refusal(error.what());
  } catch (const Parsed::exception& error) {
    const std::string_view message = error.what();
    throw refusal(message.substr(message.find(' ') + 1, 200));  // after the library's error code
  }
}

}  // namespace nqueens::bench
