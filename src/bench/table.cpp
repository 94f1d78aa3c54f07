// The table of all rows, as text, Markdown or LaTeX.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>
#include <set>

#include "bench/output.hpp"
#include "core/text.hpp"

namespace nqueens::bench {
namespace {

std::vector<std::string> preface_of(const Origin& origin) {
  auto facts = origin.facts;
  std::vector<std::string> lines{fmt::format("nqueens {}, commit {}, built by {} {}", facts["version"], facts["commit"],
                                             facts["compiler"], facts["flags"])};
  if (!facts["cuda_compiler"].empty()) {
    lines.push_back(fmt::format("CUDA: {} {}, architectures {}", facts["cuda_compiler"], facts["cuda_flags"],
                                facts["cuda_architectures"]));
  }
  lines.push_back(fmt::format("Host: {}, {}, {} cores, vector target {}, {}", facts["host"], facts["processor"],
                              facts["cores"], facts["vector_target"], facts["system"]));
  if (!facts["cards"].empty()) lines.push_back(fmt::format("GPUs: {}, driver {}", facts["cards"], facts["driver"]));
  if (origin.startup_seconds) {
    lines.push_back(fmt::format("Device start-up: {}, not in the medians", time_text(*origin.startup_seconds)));
  }
  lines.push_back(fmt::format("Run: {}{}{} (repeat {}, budget {}, {})", facts["variables"],
                              facts["variables"].empty() ? "" : " ", facts["command"], facts["repeat"], facts["budget"],
                              facts["date"]));
  return lines;
}

std::string study_prefix(const Results& results, std::size_t index) {
  return results.origins.size() > 1 ? fmt::format("Study {}: ", index + 1) : "";
}

std::vector<std::string> footnotes_of(const Results& results, std::span<const Table::Column> columns) {
  std::vector<std::string> lines;
  for (const Table::Column& column : columns) {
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
std::vector<std::string> aligned_lines(const Table& table, Escape escape, std::string_view separator) {
  std::vector<std::string> lines;
  for (const Table::Column& column : table.columns) {
    std::vector<std::string> cells{escape(column.heading)};
    for (const std::string& cell : column.cells) cells.push_back(escape(cell));
    const std::size_t width = std::ranges::max(cells, {}, &std::string::size).size();
    const std::string_view before = lines.empty() ? "" : separator;
    lines.resize(cells.size());
    for (std::size_t row = 0; row < cells.size(); ++row) {
      lines[row] += before;
      lines[row] +=
          column.numeric ? fmt::format("{:>{}}", cells[row], width) : fmt::format("{:<{}}", cells[row], width);
    }
  }
  return lines;
}

std::string wrap_each(const std::vector<std::string>& lines, Escape escape, std::string_view before,
                      std::string_view after) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("{}{}{}\n", before, escape(line), after);
  return text;
}

}  // namespace

Table make_table(const Results& results) {
  Table table{.columns = columns_of(results)};
  table.footnotes = footnotes_of(results, table.columns);
  for (std::size_t index = 0; index < results.origins.size(); ++index) {
    for (const std::string& line : preface_of(results.origins[index])) {
      table.preface.push_back(study_prefix(results, index) + line);
    }
  }
  return table;
}

std::string to_text(const Table& table) {
  std::vector<std::string> lines = aligned_lines(table, verbatim, "  ");
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return fmt::format("{}\n{}\n{}", wrap_each(table.preface, verbatim, "", ""), wrap_each(lines, verbatim, "", ""),
                     wrap_each(table.footnotes, verbatim, "", ""));
}

std::string to_markdown(const Table& table) {
  std::vector<std::string> lines = aligned_lines(table, markdown_text, " | ");
  std::vector<std::string_view> rules;
  rules.reserve(table.columns.size());
  for (const Table::Column& column : table.columns) rules.emplace_back(column.numeric ? "--:" : ":--");
  if (!lines.empty()) lines.insert(lines.begin() + 1, fmt::to_string(fmt::join(rules, " | ")));
  return fmt::format("{}\n{}{}", wrap_each(lines, verbatim, "| ", " |"),
                     wrap_each(table.footnotes, markdown_text, "- ", ""),
                     wrap_each(table.preface, markdown_text, "- ", ""));
}

std::string to_latex(const Table& table) {
  std::string alignments;
  for (const Table::Column& column : table.columns) alignments += column.numeric ? 'r' : 'l';
  std::string body = wrap_each(aligned_lines(table, latex_text, " & "), verbatim, "", R"( \\)");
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
                     body, wrap_each(table.footnotes, latex_text, "", "\\par"),
                     wrap_each(table.preface, latex_text, "", "\\par"));
}

}  // namespace nqueens::bench
