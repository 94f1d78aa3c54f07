// How ledgers and exports say which job they belong to.
#pragma once

#include <string>

#include "nqueens/board.hpp"
#include "schedule/job.hpp"

namespace nqueens::ledger {

struct JobName {
  /// n, and unless the board is empty, each row's open squares in hexadecimal: "8", or "4 e f f f".
  std::string board;
  std::string scheme;

  friend bool operator==(const JobName&, const JobName&) = default;
};

JobName name_of(const Job& job);

/// A board with the same open squares as the one named. Throws InputError.
Board board_of(const JobName& name);

/// Why a file or folder of the job `found` is refused.
std::string describe_clash(const JobName& found, const JobName& wanted);

/// For messages: "n=12 by split".
std::string describe(const JobName& name);

}  // namespace nqueens::ledger
