#include "ledger/job_name.hpp"

#include <fmt/core.h>

#include "base/mask.hpp"
#include "base/text.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::ledger {

JobName name_of(const Job& job) {
  const int n = job.board.size();
  std::string board = std::to_string(n);
  if (!job.board.empty()) {
    for (int row = 0; row < n; ++row) board += fmt::format(" {:x}", job.board.open(row));
  }
  return {board, job.scheme};
}

Board board_of(const JobName& name) {
  const std::vector<std::string_view> words = split_at(name.board, ' ');
  const auto number = [&](std::size_t index, int base, std::uint64_t most) {
    const std::optional<std::uint64_t> value = index < words.size() ? to_number(words[index], base) : std::nullopt;
    if (!value || *value > most) throw InputError(fmt::format("'{}' names no board", name.board));
    return static_cast<Mask>(*value);
  };
  const int n = static_cast<int>(number(0, 10, kMaxSize));
  Board board(n);
  if (words.size() == 1) return board;
  for (int row = 0; row < n; ++row) {
    const Mask open = number(row + 1, 16, full_mask(n));
    for (int column = 0; column < n; ++column) {
      if (!contains(open, column)) board.block({row, column});
    }
  }
  // The only queen that closes no square.
  if (n == 1 && board.empty()) board.place({0, 0});
  return board;
}

std::string describe(const JobName& name) {
  const std::size_t space = name.board.find(' ');
  const std::string squares =
      space == std::string::npos ? "" : fmt::format(" (open squares{})", name.board.substr(space));
  return fmt::format("n={}{}{}{}", name.board.substr(0, space), squares, name.scheme.empty() ? "" : " by ",
                     name.scheme);
}

std::string describe_clash(const JobName& found, const JobName& wanted) {
  return fmt::format("it belongs to {}, not to {}: give each run a folder of its own", describe(found),
                     describe(wanted));
}

}  // namespace nqueens::ledger
