// The table of all rows, as text, Markdown or LaTeX, and the shorter tables that a paper prints.
#include <fmt/args.h>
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

std::string study_prefix(const Results& results, std::size_t index) {
  return results.origins.size() > 1 ? fmt::format("Study {}: ", index + 1) : "";
}

/// The environment of each study, a line for each topic.
std::vector<std::string> preface_of(const Results& results) {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < results.origins.size(); ++index) {
    const Origin& origin = results.origins[index];
    fmt::dynamic_format_arg_store<fmt::format_context> facts;
    for (const char* name : kFactNames) facts.push_back(fmt::arg(name, origin.fact(name)));
    const auto add = [&](const std::string& line) {
      lines.push_back(study_prefix(results, index) + fmt::vformat(line, facts));
    };
    add("nqueens {version}, commit {commit}, built by {compiler} {flags}");
    if (!origin.fact("cuda_compiler").empty())
      add("CUDA: {cuda_compiler} {cuda_flags}, architectures {cuda_architectures}");
    add("Host: {host}, {processor}, {cores} cores, vector target {vector_target}, {system}");
    if (!origin.fact("cards").empty()) add("GPUs: {cards}, driver {driver}");
    if (origin.startup_seconds) add("Device start-up: " + time_text(*origin.startup_seconds) + ", not in the medians");
    const std::string run = origin.fact("variables").empty() ? "Run: " : "Run: {variables} ";
    add(run + "{command} (repeat {repeat}, budget {budget}, {date})");
  }
  return lines;
}

/// What the columns and the marks mean, and the study's remarks.
std::vector<std::string> footnotes_of(const Results& results, std::span<const Column> columns) {
  std::vector<std::string> lines;
  for (const Column& column : columns) {
    if (!column.footnote.empty()) lines.push_back(column.footnote);
  }
  const auto explain = [&](const std::function<bool(const Row&)>& applies, const std::string& text) {
    if (std::ranges::any_of(results.rows, applies)) lines.emplace_back(text);
  };
  if (lacks_startup(results))
    lines.emplace_back("our start-up is missing from some rows, so they are favoured over whole processes");
  explain(&Row::baseline_extrapolated, "~: the baseline's time is extrapolated from its last board");
  explain(&Row::disturbed, "disturbed: the machine had other load, or the repeats scatter widely");
  explain([](const Row& row) { return row.series.simulated; }, "simulated: the time says nothing about a real GPU");
  explain([](const Row& row) { return row.changed == true; }, "faster, slower: the change is larger than the noise");
  std::set<std::string> sources;
  for (const Row& row : results.rows) {
    if (row.citation)
      sources.insert(fmt::format("{}: the authors' figures, from {}", row.series.engine, row.citation->source));
  }
  lines.insert(lines.end(), sources.begin(), sources.end());
  lines.insert(lines.end(), results.remarks.begin(), results.remarks.end());
  for (std::size_t index = 0; index < results.origins.size(); ++index) {
    const Origin& origin = results.origins[index];
    const std::string study = study_prefix(results, index);
    if (origin.state == State::kRunning) lines.push_back(study + "UNFINISHED: it was killed, or is not over");
    if (origin.state == State::kInterrupted) lines.push_back(study + "INTERRUPTED: only the finished rows are shown");
    if (origin.state == State::kFailed) lines.push_back(study + "FAILED: " + origin.failure);
  }
  return lines;
}

using Escape = std::string (*)(const std::string&);

std::string verbatim(const std::string& text) { return text; }

/// The headings and then each row, with the cells padded to line up.
std::vector<std::string> aligned_lines(std::span<const Column> columns, Escape escape, std::string_view separator) {
  std::vector<std::string> lines;
  for (const Column& column : columns) {
    std::vector<std::string> cells{escape(column.heading)};
    for (const std::string& cell : column.cells) cells.push_back(escape(cell));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    const std::string_view before = lines.empty() ? "" : separator;
    lines.resize(cells.size());
    for (std::size_t row = 0; row < cells.size(); ++row) {
      lines[row] += fmt::format(fmt::runtime(column.numeric ? "{}{:>{}}" : "{}{:<{}}"), before, cells[row], width);
    }
  }
  return lines;
}

/// Each line in place of the {} of `form`.
std::string wrap_each(const std::vector<std::string>& lines, std::string_view form, Escape escape = verbatim) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format(fmt::runtime(form), escape(line)) + '\n';
  return text;
}

// Users' text in LaTeX.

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

/// Keeps users' text as text in LaTeX. It needs no package. A character that pdflatex has no glyph for shows there as
/// its code point.
std::string latex_text(const std::string& text) {
  // Brackets and stars would be taken for arguments of the line break before them.
  static const std::map<char, std::string_view> spelled{{'\\', R"(\textbackslash{})"},
                                                        {'~', R"($\sim$)"},
                                                        {'^', R"(\textasciicircum{})"},
                                                        {'<', R"(\textless{})"},
                                                        {'>', R"(\textgreater{})"},
                                                        {'|', R"(\textbar{})"},
                                                        {'[', "{[}"},
                                                        {'*', "{*}"}};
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
      if (character.find_first_of("#$%&_{}") == 0) escaped += '\\';
      escaped += spelled.contains(character[0]) ? spelled.at(character[0]) : character;
    }
  }
  return escaped;
}

// The tables that a paper prints.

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
  if (!row.citation && series.kernel_timed && !with_startup) phrases.emplace_back("(own clock)");
  std::vector<std::string> lines;
  for (const std::string_view phrase : phrases) {
    const std::size_t first = lines.size();
    for (const std::string_view word : words_of(phrase, " ")) {
      const bool fits = lines.size() > first && lines.back().size() + word.size() < kHeadingWidth;
      if (fits) lines.back() += fmt::format(" {}", word);
      else lines.emplace_back(word);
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

std::string to_text(const Results& results) {
  const std::vector<Column> columns = columns_of(results);
  std::vector<std::string> lines = aligned_lines(columns, verbatim, "  ");
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return fmt::format("{}\n{}\n{}", wrap_each(preface_of(results), "{}"), wrap_each(lines, "{}"),
                     wrap_each(footnotes_of(results, columns), "{}"));
}

std::string to_markdown(const Results& results) {
  const std::vector<Column> columns = columns_of(results);
  std::vector<std::string> lines = aligned_lines(columns, markdown_text, " | ");
  std::vector<std::string_view> rules(columns.size());
  std::ranges::transform(columns, rules.begin(), [](const Column& column) { return column.numeric ? "--:" : ":--"; });
  if (!lines.empty()) lines.insert(lines.begin() + 1, fmt::to_string(fmt::join(rules, " | ")));
  return wrap_each(lines, "| {} |") + '\n' + wrap_each(footnotes_of(results, columns), "- {}", markdown_text) +
         wrap_each(preface_of(results), "- {}", markdown_text);
}

std::string to_latex(const Results& results) {
  const std::vector<Column> columns = columns_of(results);
  std::string alignments;
  for (const Column& column : columns) alignments += column.numeric ? 'r' : 'l';
  std::string body = wrap_each(aligned_lines(columns, latex_text, " & "), R"({} \\)");
  if (!body.empty()) {
    body.insert(body.find('\n') + 1, "\\hline\n");
    body = fmt::format(R"(\makebox[\linewidth]{{\begin{{tabular}}{{{}}}
\hline
{}\hline
\end{{tabular}}}}
)",
                       alignments, body);
  }
  return fmt::format(R"(\begin{{table*}}
\scriptsize\setlength{{\tabcolsep}}{{3pt}}
{}\par\smallskip\raggedright
{}{}\end{{table*}}
)",
                     body, wrap_each(footnotes_of(results, columns), R"({}\par)", latex_text),
                     wrap_each(preface_of(results), R"({}\par)", latex_text));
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
