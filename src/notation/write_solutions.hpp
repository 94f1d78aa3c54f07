// Solutions as text or as a picture. The text is appended to a string, so that a long listing allocates nothing.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "nqueens/board.hpp"
#include "nqueens/solutions.hpp"

namespace nqueens {

/// One line: `1 3 0 2`.
void append_columns(std::string& text, Solution solution);

/// One line: `{"n":4,"columns":[1,3,0,2]}`.
void append_json(std::string& text, Solution solution);

/// A grid that read_board() takes, with the board's blocked squares.
void append_grid(std::string& text, Solution solution, const Board& board);

/// An SVG document with one numbered board for each solution. Given queens are red, and blocked squares crossed out.
std::string draw_sheet(const Board& board, std::span<const std::vector<int>> solutions);

}  // namespace nqueens
