// Any bytes must give either a board that survives being written and read again, or a one-line InputError.
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>

#include "nqueens/board.hpp"
#include "nqueens/errors.hpp"

namespace nqueens {
namespace {

std::optional<Board> try_to_read(const std::string& bytes) {
  std::istringstream input(bytes);
  try {
    return read_board(input);
  } catch (const InputError& error) {
    const std::string message = error.what();
    if (message.find("line ") == std::string::npos || message.find('\n') != std::string::npos) std::abort();
    return std::nullopt;
  }
}

std::string written(const Board& board) {
  std::string text;
  for (Square square; square.row < board.size(); ++square.row) {
    for (square.column = 0; square.column < board.size(); ++square.column) {
      const char background = board.is_blocked(square) ? 'x' : '.';
      text += board.has_queen(square) ? 'Q' : background;
    }
    text += '\n';
  }
  return text;
}

}  // namespace
}  // namespace nqueens

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::optional<nqueens::Board> board = nqueens::try_to_read(std::string(data, data + size));
  if (board && nqueens::try_to_read(nqueens::written(*board)) != board) std::abort();
  return 0;
}
