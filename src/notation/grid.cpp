// Reads a board that is drawn as a grid.
//
// The hard part is empty cells, which may be open squares or margins. Both readings are tried, and a file is accepted
// only if exactly one board comes of them. Among open squares, margins are taken away only where labels or a frame show
// on which side they are. Empty cells may also be missing, since a spreadsheet saves nothing past its last filled row
// and column.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/squares.hpp"
#include "core/text.hpp"
#include "notation/lines.hpp"

namespace nqueens {
namespace {

struct Row : GridLine {
  int line = 0;
  std::size_t source = 0;  ///< Its place among the source lines, of which several may be from one line of the file.
};

using Rows = std::vector<Row>;

struct Grid {
  Rows rows;
  Rows file_labels;
  /// For errors, in case the last line of the title was meant as a row.
  std::string title_hint;
};

bool is_vacant(const Row& row) { return !row.rank && row.cells.find_first_not_of(kEmptyCell) == std::string::npos; }

std::size_t count_cells(const Rows& rows, char cell) {
  std::size_t count = 0;
  for (const Row& row : rows) count += std::ranges::count(row.cells, cell);
  return count;
}

bool has_dots(const Rows& rows) { return count_cells(rows, kOpenCell) > 0; }

std::string_view text_of(const Row& row, const SourceLines& lines) { return without_comment(lines[row.source].text); }

std::string not_a_cell(const GridLine& line) {
  return fmt::format("{:?} is not a cell: . is open, Q a queen and x blocked", line.stray.substr(0, 8));
}

/// For a file in which no line is a row. The lines that were meant as rows are those with the same length and the same
/// fault as the last.
InputError no_grid(const Rows& texts) {
  if (texts.empty()) return error_at(1, "there is no grid of ., Q and x");
  const auto likeness = [](const Row& row) { return std::pair(row.cells.size(), row.stray); };
  const Row& first = *std::ranges::find(texts, likeness(texts.back()), likeness);
  return error_at(first.line, (&first == &texts.back() ? "there is no grid, and " : "") + not_a_cell(first));
}

Grid find_grid(const SourceLines& lines) {
  using Kind = GridLine::Kind;
  Grid grid;
  Rows texts;
  bool begun = false;
  for (std::size_t source = 0; source < lines.size(); ++source) {
    const auto& [number, text] = lines[source];
    const GridLine line = parse_grid_line(text);
    if (line.kind == Kind::kRow) {
      grid.rows.push_back({line, number, source});
      begun = begun || !is_vacant(grid.rows.back());
    } else if (line.kind == Kind::kFileLabels && line.files > 1) {  // a lone "A" or "1" may as well be a title
      if (grid.file_labels.size() > 2 * std::size_t{kMaxSize}) throw error_at(number, "too many lines are file labels");
      grid.file_labels.push_back({line, number});
    } else if (line.kind == Kind::kMistyped || (line.kind == Kind::kText && begun)) {
      throw error_at(number, not_a_cell(line) + ", and text goes above the grid or after a #");
    } else if (line.kind == Kind::kText) {
      grid.rows.clear();  // empty rows above a title are a margin
      texts.push_back({line, number});
      grid.title_hint = fmt::format(" (line {} is taken for a title, since {})", number, not_a_cell(line));
    }
  }
  if (grid.rows.empty()) throw no_grid(texts);
  // Empty rows outside the labels are a margin too. They are those below the labels if the board stands above them, and
  // otherwise those above.
  for (const Row& labels : grid.file_labels) {
    const auto is_above = [&](const Row& row) { return row.line < labels.line; };
    const bool at_foot =
        is_above(grid.rows.back()) ||
        std::ranges::any_of(grid.rows, [&](const Row& row) { return is_above(row) && !is_vacant(row); }) ||
        &labels != &grid.file_labels.front();
    std::erase_if(grid.rows, [&](const Row& row) { return is_above(row) != at_foot && is_vacant(row); });
    if (grid.rows.empty()) throw error_at(labels.line, "there is no grid between the labels");
  }
  return grid;
}

InputError stray_rank(const Row& row) {
  return error_at(row.line, "a number is not a cell here: write Q for a queen, or give every row a rank label");
}

/// Why the rows do not make a square in which all rows or none have a rank label, if they do not.
std::optional<InputError> shape_fault(const Rows& rows) {
  const std::size_t width = rows.front().cells.size();
  for (const Row& row : rows) {
    if (row.rank.has_value() != rows.front().rank.has_value()) return stray_rank(row.rank ? row : rows.front());
    if (row.cells.size() == width) continue;
    return error_at(row.line, fmt::format("the grid is ragged: this row has {} cells, but the one on line {} has {}",
                                          row.cells.size(), rows.front().line, width));
  }
  if (rows.size() == width) return std::nullopt;
  const char* const advice = count_cells(rows, kEmptyCell) == 0
                                 ? ""
                                 : "; if some empty cells are margins or were left out, put . in each open square";
  return error_at(rows[std::min(width, rows.size() - 1)].line,
                  fmt::format("the grid that starts on line {} is {} high and {} wide, but must be one square board{}",
                              rows.front().line, rows.size(), width, advice));
}

/// The reading in which every square is written out: empty rows, empty columns and trailing delimiters are margins.
/// There is none unless the file uses dots or shows a whole solution, and has no other empty cells.
std::optional<Rows> without_margins(Rows rows) {
  std::erase_if(rows, is_vacant);
  std::vector<bool> used;
  for (Row& row : rows) {
    row.cells.erase(row.cells.find_last_not_of(kEmptyCell) + 1);
    used.resize(std::max(used.size(), row.cells.size()));
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (row.cells[column] != kEmptyCell) used[column] = true;
    }
  }
  for (Row& row : rows) {
    std::string kept;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      if (used[column]) kept += row.cells[column];
    }
    if (is_in(kept, kEmptyCell)) return std::nullopt;
    row.cells = kept;
  }
  const bool is_solution = rows.size() > 3 && count_cells(rows, kQueenCell) == rows.size() && !shape_fault(rows);
  return has_dots(rows) || is_solution ? std::optional(rows) : std::nullopt;
}

/// Drops the empty rows that a square has no room for, provided that there is no doubt which they are.
void drop_surplus_rows(Rows& rows) {
  const std::ptrdiff_t surplus = std::ssize(rows) - std::ssize(rows.back().cells);
  const std::ptrdiff_t vacant = std::ranges::count_if(rows, is_vacant);
  if (surplus <= 0 || surplus > vacant || rows.back().cells.empty()) return;
  const auto first = std::ranges::find_if(rows, is_vacant);
  if (std::all_of(first, first + vacant, is_vacant)) rows.erase(first, first + surplus);
  else if (surplus == vacant) std::erase_if(rows, is_vacant);
}

/// Takes away empty cells until each row starts at `indent`.
void cut_left_margin(Rows& rows, std::size_t indent) {
  for (Row& row : rows) {
    const std::size_t margin = indent - std::min(indent, row.indent);
    if (row.cells.find_first_not_of(kEmptyCell) >= margin) row.cells.erase(0, margin);
  }
}

void cut_right_margin(Rows& rows, std::size_t width) {
  for (Row& row : rows) {
    while (row.cells.size() > width && row.cells.back() == kEmptyCell) row.cells.pop_back();
  }
}

/// What lies outside a frame's first and last bar is a rank or nothing, and no cell.
Rows inside_frame(Rows rows) {
  for (Row& row : rows) {
    const std::size_t cells = row.cells.size();
    const bool rank_follows = row.indent + cells < row.fields;
    if (row.indent == 0 && row.cells.starts_with(kEmptyCell)) row.cells.erase(0, 1);
    if (!rank_follows && row.cells.ends_with(kEmptyCell)) row.cells.pop_back();
    if (cells - row.cells.size() != (row.indent == 0 ? 1U : 0U) + (rank_follows ? 0U : 1U)) return {};
  }
  return rows;
}

/// The reading in which empty cells are open squares.
Rows with_empty_cells(const Grid& grid) {
  Rows rows = grid.rows;
  const bool ranked = std::ranges::any_of(rows, [](const Row& row) { return row.rank.has_value(); });
  if (ranked) std::erase_if(rows, is_vacant);
  const bool has_bars = rows.back().has_bars;
  const bool is_drawn = has_bars && rows.back().is_padded && !has_dots(rows);  // a text drawing with blank cells
  // Labels show where a row begins if delimiters line them up with it. Bars do only if there are equally many.
  const auto lines_up = [&](const Row& labels) {
    return has_bars ? labels.has_bars && labels.fields == rows.back().fields : labels.fields > 1 && !labels.has_bars;
  };
  const auto labels = std::ranges::find_if(grid.file_labels, lines_up);
  const bool may_have_left_margin =
      std::ranges::all_of(rows, [](const Row& row) { return row.cells.starts_with(kEmptyCell); });
  if (labels != grid.file_labels.end()) {
    cut_left_margin(rows, labels->indent);
    cut_right_margin(rows, labels->files);
  } else if (Rows framed = is_drawn ? inside_frame(rows) : Rows(); !framed.empty() && !shape_fault(framed)) {
    return framed;
  } else if (!grid.file_labels.empty() && !may_have_left_margin) {
    cut_right_margin(rows, grid.file_labels.front().files);
  } else if (!framed.empty()) {
    return rows;  // a blank row of a drawing is no margin
  }
  if (!ranked) drop_surplus_rows(rows);
  return rows;
}

/// A space separates cells and is none, so a board that is drawn with spaces would come out smaller.
void refuse_spaces_as_squares(const Rows& rows, const SourceLines& lines) {
  if (has_dots(rows)) return;
  // Such a drawing's empty rows are blank, or have only their rank.
  const auto is_empty_row = [&](const SourceLine& line) {
    const std::string_view text = trimmed(line.text);
    return rows.front().rank ? !text.empty() && consists_of(text, "0123456789 ") : text.empty();
  };
  const auto empty_rows = std::ranges::count_if(lines, is_empty_row);
  for (const Row& row : rows) {
    bool doubtful = row.fields > 1 && row.has_crowded_field;
    if (row.fields == 1 && empty_rows > 0) {
      const std::string_view text = text_of(row, lines);
      doubtful = rows.size() == 1 || trimmed(text) != text || text.find("  ") != std::string_view::npos ||
                 (row.is_padded && text.size() <= rows.size() + empty_rows);
    }
    if (doubtful)
      throw error_at(row.line, "spaces may stand for squares here, and cannot be counted: put . in each open square");
  }
}

/// Whether the grid is a sheet that does not show where it ends. Labels and a frame show that, and so does a last row
/// or column that is empty or has a dot, unless the board's `size` is larger. Labels that count from 0 do not, because
/// pandas adds them to a sheet that is already cropped.
bool may_be_cropped(const Grid& grid, std::size_t size) {
  const Rows& rows = grid.rows;
  const auto is_from_sheet = [&](const Row& row) {
    return row.fields > 1 && !row.has_bars && row.cells.size() == rows.front().cells.size();
  };
  const auto shows_end = [&](const Row& labels) { return !labels.from_zero || labels.fields != rows.front().fields; };
  if (rows.front().rank.value_or(0) != 0 || std::ranges::any_of(grid.file_labels, shows_end)) return false;
  if (!std::ranges::all_of(rows, is_from_sheet) || without_margins(rows)) return false;
  std::string last_column;
  for (const Row& row : rows) last_column += row.cells.back();
  const auto is_cut = [](std::string_view edge) { return !trimmed(edge).empty() && !is_in(edge, kOpenCell); };
  return rows.size() < size || rows.back().cells.size() < size || (is_cut(rows.back().cells) && is_cut(last_column));
}

/// Gives such a sheet back the empty rows and columns that it lacks.
void fill_up(Grid& grid, std::optional<int> size, const SourceLines& lines) {
  Rows& rows = grid.rows;
  const std::size_t width = rows.front().cells.size();
  const Row last = rows.back();
  if (!size) {
    if (rows.size() == width && count_cells(rows, kQueenCell) == width) return;  // a whole solution is a whole board
    throw error_at(last.line, fmt::format("the sheet ends here, {} high and {} wide, but spreadsheets leave out empty "
                                          "rows and columns at the end: give the board's size N as well, as in "
                                          "'nqueens 8 --board FILE', or put . in each open square",
                                          rows.size(), width));
  }
  if (std::ssize(rows) > *size || std::cmp_greater(width, *size) || *size > kMaxSize) return;
  // The height does not show whether rows were gained or lost. An empty first row may only set a title apart, and a
  // blank line may be a row. So may a title of single symbols, or one of several cells such as a pandas header.
  const int top = grid.file_labels.empty() ? rows.front().line : 0;
  const auto is_symbol = [](std::string_view word) { return word == first_character(word); };
  const auto is_gap = [&](const SourceLine& line) {
    if (line.number >= (line.text.empty() ? last.line : top)) return false;
    return words_of(line.text, ",;\t").size() > 1 || std::ranges::all_of(words_of(line.text, kSeparators), is_symbol);
  };
  if ((top > 1 && is_vacant(rows.front())) || (std::ssize(rows) < *size && std::ranges::any_of(lines, is_gap))) {
    throw error_at(rows.front().line,
                   "the sheet may lack rows, so lines that are empty or have other marks than Q and x may be rows or "
                   "margins: put . in each open square");
  }
  while (std::ssize(rows) < *size) {
    rows.emplace_back(last).cells.clear();
    if (last.rank) rows.back().rank = static_cast<int>(rows.size()) - 1;
  }
  for (Row& row : rows) row.cells.resize(*size, kEmptyCell);
  for (Row& labels : grid.file_labels) labels.files = *size;
}

Rows choose_reading(const Grid& grid, std::optional<int> size) {
  const std::optional<Rows> written_out = without_margins(grid.rows);
  Rows sparse = with_empty_cells(grid);
  const std::optional<InputError> sparse_fault = shape_fault(sparse);
  if (!written_out || shape_fault(*written_out)) {
    if (!sparse_fault) return sparse;
    const InputError fault = written_out ? *shape_fault(*written_out) : *sparse_fault;
    throw InputError(fault.what() + (sparse.size() < sparse.front().cells.size() ? grid.title_hint : ""));
  }
  if (sparse_fault || sparse.size() == written_out->size()) return *written_out;
  if (!grid.file_labels.empty()) size = grid.file_labels.front().files;
  if (size) return *size == std::ssize(sparse) ? sparse : *written_out;
  throw error_at(sparse.front().line,
                 fmt::format("the grid is ambiguous: it is {0} by {0} if its empty cells are open squares, and {1} by "
                             "{1} if they are margins; give the board's size N, fill them with . or remove them",
                             sparse.size(), written_out->size()));
}

/// Labels are only checked: the top row is row 0 whatever it is called.
void check_labels(const Rows& rows, const Rows& file_labels) {
  for (const Row& labels : file_labels) {
    if (labels.files == std::ssize(rows)) continue;
    throw error_at(labels.line, fmt::format("{} files are labelled, but the grid has {}", labels.files, rows.size()));
  }
  const int n = static_cast<int>(rows.size());
  if (n == 1 && rows[0].rank && file_labels.empty() && trimmed(rows[0].cells).empty()) throw stray_rank(rows[0]);
  const int first = rows.front().rank.value_or(0);
  const int step = n > 1 && rows[1].rank < first ? -1 : 1;
  for (int index = 0; index < n; ++index) {
    const Row& row = rows[index];
    if (row.rank && *row.rank != first + step * index) {
      throw error_at(row.line, fmt::format("rank {} is out of order: {} comes next", *row.rank, first + step * index));
    }
  }
}

/// Whether the labels, as far as there are any, have a1 at the bottom left.
bool has_chess_labels(const Rows& rows, const Rows& file_labels) {
  return rows.front().rank.value_or(static_cast<int>(rows.size())) == std::ssize(rows) &&
         rows.back().rank.value_or(1) == 1 && std::ranges::none_of(file_labels, &Row::runs_backwards);
}

Board board_of(const Rows& rows, const Rows& file_labels) {
  const int n = static_cast<int>(rows.size());
  if (n > kMaxSize) {
    throw error_at(rows[kMaxSize].line, fmt::format("the grid is {0} by {0}, but n is at most {1}", n, kMaxSize));
  }
  Board board(n);
  if (!has_chess_labels(rows, file_labels)) board.refuse_chess_names();
  const auto name = [&](Square square) {
    return fmt::format("{} (line {}, cell {})", square_name(square, board), rows[square.row].line, square.column + 1);
  };
  for (Square square; square.row < n; ++square.row) {
    for (square.column = 0; square.column < n; ++square.column) {
      const char cell = rows[square.row].cells[square.column];
      if (cell == kBlockedCell) board.block(square);
      if (cell != kQueenCell) continue;
      require_placeable(board, square, name);
      board.place(square);
    }
  }
  return board;
}

/// Whether the blocked squares are those of a solution's queens, in a grid that has no queen.
bool blocks_a_solution(const Rows& rows) {
  const int n = static_cast<int>(rows.size());
  if (n < 2 || count_cells(rows, kQueenCell) > 0 || count_cells(rows, kBlockedCell) != rows.size()) return false;
  Board queens(n);
  for (int row = 0; row < n; ++row) {
    const std::size_t column = rows[row].cells.find(kBlockedCell);
    if (column == std::string::npos || !contains(queens.open(row), static_cast<int>(column))) return false;
    queens.place({row, static_cast<int>(column)});
  }
  return true;
}

/// Other programs draw a queen as X or *, and some an open square as X. Where the marks look like that, they are taken
/// for blocked squares only in the notation that nqueens itself writes.
void refuse_doubtful_marks(const Rows& rows, const SourceLines& drawn) {
  const auto every_row_has = [&](char symbol) {
    return std::ranges::all_of(rows, [&](const Row& row) { return is_in(text_of(row, drawn), symbol); });
  };
  if (blocks_a_solution(rows) && !(every_row_has(kOpenCell) && every_row_has(kBlockedCell))) {
    throw error_at(rows.front().line,
                   "are the marks queens? They form a solution, and there is no Q: write Q for each queen, or else x "
                   "for each blocked square and . for each open one");
  }
  const std::size_t n = rows.size();
  const std::size_t queens = count_cells(rows, kQueenCell);
  if (n > 1 && queens < n && queens + count_cells(rows, kBlockedCell) == n * n && every_row_has('X')) {
    throw error_at(rows.front().line,
                   "is X an open square? There is no other: write . for each open square, and x for each blocked one");
  }
}

}  // namespace

Board read_grid(const SourceLines& drawn, bool may_be_sheet, std::optional<int> size) {
  const SourceLines lines = with_plain_symbols(drawn);
  Grid grid = find_grid(lines);
  if (may_be_sheet && may_be_cropped(grid, size.value_or(0))) fill_up(grid, size, lines);
  const Rows rows = choose_reading(grid, size);
  refuse_spaces_as_squares(rows, grid.file_labels.empty() ? lines : SourceLines());  // labels show a row to be lost
  check_labels(rows, grid.file_labels);
  const Board board = board_of(rows, grid.file_labels);
  refuse_doubtful_marks(rows, drawn);
  return board;
}

}  // namespace nqueens
