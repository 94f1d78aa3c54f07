// A solution that a turn leaves unchanged is a union of that turn's orbits of squares, so the search places a whole
// orbit at each step and is only a half or a quarter as deep as the board.
//
// Such a solution, turned or reflected in any way, is another. So the central rows and columns are filled first, in
// all ways up to the eight symmetries, as `dfs` does. These starts are the units.
#include "solutions/symmetric.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <set>
#include <vector>

#include "core/machine.hpp"
#include "core/text.hpp"
#include "nqueens/errors.hpp"
#include "nqueens/nqueens.hpp"
#include "run/saved_run.hpp"
#include "run/scheduler.hpp"

namespace nqueens::solutions {
namespace {

/// The lines that some queens stand on.
struct Lines {
  Mask rows = 0;
  Mask columns = 0;
  std::uint64_t falling = 0;  ///< Bit column - row + n - 1.
  std::uint64_t rising = 0;   ///< Bit column + row.

  friend Lines operator|(const Lines& one, const Lines& other) {
    return {one.rows | other.rows, one.columns | other.columns, one.falling | other.falling, one.rising | other.rising};
  }
};

/// The placements of queens that one turn leaves unchanged.
class TurnedBoard {
 public:
  TurnedBoard(int n, Transform turn) : n_(n), turn_(turn) {
    for (Square square; square.row < n; ++square.row) {
      for (square.column = 0; square.column < n; ++square.column) add_orbit(square);
    }
  }

  [[nodiscard]] int size() const { return n_; }
  [[nodiscard]] bool is_full(const Lines& taken) const { return taken.rows == full_mask(n_); }

  /// The free row nearest the centre. There are as many above as below, since the half turn keeps `taken`.
  [[nodiscard]] int next_row(const Lines& taken) const { return lowest_position(~taken.rows & ~full_mask(n_ / 2)); }

  /// The squares of a free row whose orbits fit. If one square of an orbit is safe from `taken`, they all are.
  [[nodiscard]] Mask candidates(const Lines& taken, int row) const {
    return usable_[row] & ~(taken.columns | taken.falling >> (n_ - 1 - row) | taken.rising >> row);
  }

  [[nodiscard]] const Lines& lines_of_orbit(Square square) const { return lines_[square.row][square.column]; }

  [[nodiscard]] std::set<Square> orbit(Square square) const {
    std::set<Square> squares;
    while (squares.insert(square).second) square = transformed(square, turn_, n_);
    return squares;
  }

 private:
  void add_orbit(Square square) {
    const std::set<Square> squares = orbit(square);
    Lines& lines = lines_[square.row][square.column];
    for (const auto [row, column] : squares) {
      lines = lines | Lines{bit(row), bit(column), 1ULL << (column - row + n_ - 1), 1ULL << (column + row)};
    }
    const int fewest = std::min(
        {size_of(lines.rows), size_of(lines.columns), std::popcount(lines.falling), std::popcount(lines.rising)});
    if (fewest == std::ssize(squares)) usable_[square.row] |= bit(square.column);
  }

  int n_;
  Transform turn_;
  /// The squares whose orbits do not attack themselves.
  RowMasks usable_{};
  std::array<std::array<Lines, kMaxSize>, kMaxSize> lines_{};
};

struct Start {
  Lines taken;
  int weight = 0;
};

/// The size of the placement's orbit under the eight symmetries if it is the least member, and otherwise 0.
int weight_of(const RowMasks& queens, int n) {
  std::set<RowMasks> images;
  for (const Transform transform : kTransforms) images.insert(transformed(queens, transform, n));
  return *images.begin() == queens ? static_cast<int>(images.size()) : 0;
}

/// Adds every way to fill the rows and the columns in `central`, a set that is its own mirror image.
void add_starts(const TurnedBoard& board, Mask central, const Lines& taken, const RowMasks& queens,
                std::vector<Start>& starts) {
  const Mask rows = central & ~taken.rows;
  const Mask columns = central & ~taken.columns;
  if (rows == 0 && columns == 0) {
    if (const int weight = weight_of(queens, board.size()); weight > 0) starts.push_back({taken, weight});
    return;
  }
  for (int position = 0; position < board.size(); ++position) {
    const Square square =
        rows != 0 ? Square{lowest_position(rows), position} : Square{position, lowest_position(columns)};
    if (contains(taken.rows, square.row) || !contains(board.candidates(taken, square.row), square.column)) continue;
    RowMasks more = queens;
    for (const Square queen : board.orbit(square)) more[queen.row] = bit(queen.column);
    add_starts(board, central, taken | board.lines_of_orbit(square), more, starts);
  }
}

std::vector<Start> make_starts(const TurnedBoard& board) {
  // One pair of lines gives under 200 starts. Two pairs give enough for any number of threads, but take longer to list
  // than a small board takes to search.
  const int n = board.size();
  const int pairs = n < 24 ? 1 : 2;
  const int border = std::max(0, n / 2 - pairs);
  std::vector<Start> starts;
  add_starts(board, full_mask(n - border) & ~full_mask(border), {}, {}, starts);
  return starts;
}

/// A start has fewer completions than the board has such solutions, which is under 2^38 up to n=32.
std::uint64_t count_completions(const TurnedBoard& board, const Lines& taken, const std::stop_token& stop) {
  if (board.is_full(taken)) return 1;
  const int row = board.next_row(taken);
  Mask rest = board.candidates(taken, row);
  if (rest == 0 || stop.stop_requested()) return 0;
  std::uint64_t count = 0;
  for (; rest != 0; rest = without_lowest(rest)) {
    count += count_completions(board, taken | board.lines_of_orbit({row, lowest_position(rest)}), stop);
  }
  return count;
}

class TurnEngine final : public Engine {
 public:
  TurnEngine(int n, Transform turn, int threads) : board_(n, turn), starts_(make_starts(board_)), threads_(threads) {}

  BatchResult run(std::span<const Unit> units, const Control& control) override {
    BatchResult result;
    result.values.resize(units.size());
    run_tasks(threads_, units.size(), control, [&](int /*thread*/, std::size_t index, ProgressPoller& poller) {
      const Start& start = starts_.at(units[index].id);
      const std::uint64_t completions = count_completions(board_, start.taken, poller.stop());
      if (poller.stop().stop_requested()) return;
      result.values[index] = Count(completions) * start.weight;
      control.advance(units[index].cost);
    });
    return result;
  }

 private:
  TurnedBoard board_;
  std::vector<Start> starts_;
  int threads_;
};

/// From here on the half turn takes a core seconds.
constexpr int kSlowFrom = 26;

Worker turn_worker(int n, Transform turn, const Options& options) {
  constexpr double kBatchSeconds = 10;
  const int threads = options.threads.value_or(default_threads());
  return {.name = "cpu",
          .device = cpu_name(),
          .engine = "turn-cpu",
          .make_engine = [=] { return make_turn_engine(n, turn, threads); },
          .speed = static_cast<double>(threads),
          .batch_seconds = kBatchSeconds};
}

Count count_unchanged(int n, Transform turn, const Options& options) {
  const Job job = make_turn_job(n, turn);
  const Worker worker = turn_worker(n, turn, options);
  if (!options.record) {
    const Outcome outcome = schedule(job.units, {worker}, make_hooks(options, cost_of(job.units)));
    if (!outcome.finished) throw UnfinishedError("stopped before the count was whole; with --run DIR it could resume");
    return outcome.total;
  }
  const RecordRun record{options.record->folder / job.scheme};
  const ledger::Ledger saved = ledger::load_ledger(record.folder, job, options);
  Count total;
  std::vector<Unit> lacking;
  for (std::size_t position = 0; position < job.units.size(); ++position) {
    if (saved.is_disputed(position)) {
      throw MismatchError(fmt::format("{}. A symmetric count has no second opinion: remove {}, and count again",
                                      saved.describe_values(position), printable(record.folder.string())));
    }
    if (const std::optional<Count> value = saved.value(position)) total += *value;
    else lacking.push_back(job.units[position]);
  }
  if (lacking.empty()) return total;
  const double cost = cost_of(lacking);
  const Outcome outcome = schedule_and_save(job, lacking, {worker}, record, Role::kCount,
                                            make_hooks(options, cost, 1 - cost / cost_of(job.units)));
  if (!outcome.finished) throw UnfinishedError(describe_stop(outcome.units));
  return total + outcome.total;
}

}  // namespace

Job make_turn_job(int n, Transform turn) {
  Job job{Board(n), turn == kHalfTurn ? "half-turn" : "quarter-turn"};
  for (std::size_t starts = make_starts(TurnedBoard(n, turn)).size(); job.units.size() < starts;)
    job.units.push_back({job.units.size(), 1});
  return job;
}

std::unique_ptr<Engine> make_turn_engine(int n, Transform turn, int threads) {
  return std::make_unique<TurnEngine>(n, turn, threads);
}

void require_symmetric(const Board& board) {
  if (board.empty()) return;
  throw InputError("unique solutions are defined for the empty board only, not with given queens or blocked squares");
}

// Burnside's lemma: the number of orbits is the mean number of solutions that a symmetry leaves unchanged. From n=2 up
// a reflection leaves none, since a queen and its image would share a line, and all cannot stand on the axis.
Count count_orbits(int n, Count total, Count half_turn, Count quarter_turn) {
  const Count reflections = n < 2 ? total * 4 : 0;
  const Count sum = total + half_turn + quarter_turn * 2 + reflections;
  if (sum / 8 * 8 != sum) {
    throw MismatchError(fmt::format("the total {} cannot be right beside {} half-turn and {} quarter-turn solutions",
                                    total.to_string(), half_turn.to_string(), quarter_turn.to_string()));
  }
  return sum / 8;
}

bool has_symmetric_counts(const std::filesystem::path& folder) {
  return std::filesystem::exists(folder / make_turn_job(0, kHalfTurn).scheme);
}

UniqueCounts unique_counts(int n, Count total, const Options& options) {
  const auto [half_turn, quarter_turn] = count_symmetric(n, options);
  return {count_orbits(n, total, half_turn, quarter_turn), total, half_turn, quarter_turn};
}

}  // namespace nqueens::solutions

nqueens::SymmetricCounts nqueens::count_symmetric(int n, const Options& options) {
  make_config(Board(n), {.threads = options.threads});  // which refuses a bad size or number of threads
  if (options.record) ledger::require_own(options.record->folder, ledger::name_of({Board(n)}));
  if (n >= solutions::kSlowFrom) note(options, "counting the solutions that a half or quarter turn leaves unchanged");
  return {solutions::count_unchanged(n, kHalfTurn, options), solutions::count_unchanged(n, kQuarterTurn, options)};
}

nqueens::UniqueCounts nqueens::count_unique(int n, const Options& options) {
  return solutions::unique_counts(n, count(n, options), options);
}
