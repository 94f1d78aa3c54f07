// Users' text in LaTeX, and the tables that a paper prints.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>

#include "bench/output.hpp"
#include "core/text.hpp"

namespace nqueens::bench {
namespace {

unsigned code_point(std::string_view character) {
  unsigned code = static_cast<unsigned char>(character[0]) & (0x7fU >> character.size());
  for (const unsigned char byte : character.substr(1)) code = code << 6U | (byte & 0x3fU);
  return code;
}

/// The accented Latin letters that LaTeX's default font can make.
bool has_glyph(std::string_view character) {
  return code_point(character) >= 0xc0 && code_point(character) <= 0x17e &&
         std::string_view("ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų").find(character) == std::string_view::npos;
}

/// In characters of \footnotesize: what the narrow page of `article` takes, the gap between columns, and a heading.
constexpr std::size_t kPageWidth = 78;
constexpr std::size_t kColumnGap = 2;
constexpr std::size_t kHeadingWidth = 14;

struct PaperColumn {
  std::vector<std::string> heading;
  std::map<int, std::string> cells;
  std::size_t width = 0;
};

/// Three significant digits, or all those before the point.
std::string significant(double value) {
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(value * 1.0005)));
  return fmt::format("{:.{}f}", value, std::max(decimals, 0));
}

std::vector<std::string> heading_of(const Row& row, bool with_startup) {
  const Series& series = row.series;
  const std::string settings = settings_of(series);
  std::vector<std::string_view> phrases = split_at(settings, ',');
  phrases.insert(phrases.begin(), series.engine);
  phrases.emplace_back(row.citation ? row.citation->gpu : series.machine);
  if (series.simulated) phrases.emplace_back("(simulated)");
  if (row.citation) phrases.emplace_back(series.kernel_timed ? "(published, kernel)" : "(published)");
  if (!row.citation && series.kernel_timed && !with_startup) phrases.emplace_back("(kernel)");
  std::vector<std::string> lines;
  for (const std::string_view phrase : phrases) {
    const std::size_t first = lines.size();
    for (const std::string_view word : split_at(phrase, ' ')) {
      if (word.empty()) continue;
      if (lines.size() > first && lines.back().size() + word.size() < kHeadingWidth) {
        lines.back() += fmt::format(" {}", word);
      } else {
        lines.emplace_back(word);
      }
    }
  }
  return lines;
}

std::string tabular(std::span<const PaperColumn> columns) {
  std::string text = fmt::format("\\begin{{tabular}}{{{}}}\n\\toprule\n$n$", std::string(columns.size() + 1, 'r'));
  std::set<int> sizes;
  for (const PaperColumn& column : columns) {
    std::vector<std::string> lines(column.heading.size());
    std::ranges::transform(column.heading, lines.begin(), latex_text);
    text += fmt::format("\n  & \\begin{{tabular}}[t]{{@{{}}r@{{}}}}{}\\end{{tabular}}", fmt::join(lines, R"(\\ )"));
    for (const auto& [n, cell] : column.cells) sizes.insert(n);
  }
  text += " \\\\\n\\midrule\n";
  for (const int n : sizes) {
    text += fmt::format("{:2}", n);
    for (const PaperColumn& column : columns) {
      text += fmt::format(" & {:>9}", column.cells.contains(n) ? column.cells.at(n) : "--");
    }
    text += " \\\\\n";
  }
  return text + "\\bottomrule\n\\end{tabular}\n";
}

/// Columns that do not fit the page go on in further tables.
std::string paper_table(const Results& results, std::string_view label, std::string caption, bool with_startup,
                        const std::function<std::optional<double>(const Row&)>& value_of) {
  std::vector<std::vector<PaperColumn>> tables;
  std::size_t used = kPageWidth;
  for (const Group& group : group_rows(results.rows)) {
    PaperColumn column{heading_of(*group.rows.front(), with_startup)};
    for (const Row* row : group.rows) {
      if (const std::optional<double> value = value_of(*row)) column.cells[row->n] = significant(*value);
    }
    if (column.cells.empty()) continue;
    for (const std::string& line : column.heading) column.width = std::max(column.width, line.size());
    for (const auto& [n, cell] : column.cells) column.width = std::max(column.width, cell.size());
    if (used + column.width + kColumnGap > kPageWidth) {
      tables.emplace_back();
      used = 0;
    }
    used += column.width + kColumnGap;
    tables.back().push_back(column);
  }
  if (const std::string circumstances = caption_of(results, with_startup); !circumstances.empty())
    caption += ": " + circumstances;
  std::string text = tables.empty() ? "" : "% Needs \\usepackage{booktabs}.\n";
  for (std::size_t index = 0; index < tables.size(); ++index) {
    text += fmt::format(R"(\begin{{table}}[htbp]
\centering
\caption{{{}{}.}}
\label{{tab:nqueens-{}{}}}
\smallskip\footnotesize\setlength{{\tabcolsep}}{{4pt}}
{}\end{{table}}
)",
                        latex_text(caption), index > 0 ? " (continued)" : "", label,
                        index > 0 ? fmt::format("-{}", index + 1) : "", tabular(tables[index]));
  }
  return text;
}

}  // namespace

std::string latex_text(const std::string& text) {
  // Brackets and stars would be taken for arguments of the line break before them.
  static const std::map<std::string_view, std::string_view> special{{"\\", R"(\textbackslash{})"},
                                                                    {"~", R"($\sim$)"},
                                                                    {"^", R"(\textasciicircum{})"},
                                                                    {"<", R"(\textless{})"},
                                                                    {">", R"(\textgreater{})"},
                                                                    {"|", R"(\textbar{})"},
                                                                    {"#", R"(\#)"},
                                                                    {"$", R"(\$)"},
                                                                    {"%", R"(\%)"},
                                                                    {"&", R"(\&)"},
                                                                    {"_", R"(\_)"},
                                                                    {"{", R"(\{)"},
                                                                    {"}", R"(\})"},
                                                                    {"[", "{[}"},
                                                                    {"*", "{*}"}};
  std::string escaped;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view character = first_character(rest);
    rest.remove_prefix(character.size());
    // TeX joins these pairs into a dash, a quote or a Spanish mark.
    for (const std::string_view pair : {"--", "''", "``", "!`", "?`"}) {
      if (escaped.ends_with(pair[0]) && character[0] == pair[1]) escaped += "{}";
    }
    if (character.size() > 1 && !has_glyph(character)) {
      // Only XeTeX and LuaTeX have \Umathcode, and they take any character.
      escaped += fmt::format(R"(\ifdefined\Umathcode {}\else(U+{:04X})\fi{{}})", character, code_point(character));
    } else {
      escaped += special.contains(character) ? special.at(character) : character;
    }
  }
  return escaped;
}

std::string paper_times(const Results& results) {
  const bool with_startup = shows_startup(results);
  const bool brief = std::ranges::all_of(results.rows, [&](const Row& row) { return row.time(with_startup) < 1; });
  return paper_table(results, "times",
                     fmt::format("Median time to count all solutions, in {}seconds", brief ? "milli" : ""),
                     with_startup, [&](const Row& row) { return row.time(with_startup) * (brief ? 1e3 : 1); });
}

std::string paper_speedups(const Results& results) {
  const bool with_startup = reference_has_startup(results);
  const std::string caveat = speedup_caveat(results);
  const std::string caption = "Speed-up over " + results.reference + (caveat.empty() ? "" : " (" + caveat + ")");
  return paper_table(results, "speedups", caption, with_startup, &Row::over_reference);
}

std::string paper_gpu_speedups(const Results& results) {
  return paper_table(
      results, "speedups-cpu", "Speed-up of each GPU over the same method on all CPU cores of its machine", false,
      [](const Row& row) { return row.series.kind == Series::Kind::kCuda ? row.over_cpu : std::nullopt; });
}

}  // namespace nqueens::bench
