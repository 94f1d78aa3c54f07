// Makes the probes: small tasks whose values the CPU computes in order to check a GPU.
//
// The kernel has separate code for each number of rows in a pass, so a probe must have the tables of the real work. But
// a real task of a wide board would take the CPU minutes. So a probe keeps the rows, the passes, the cells and the
// weights of a real task, has only its first few tables and slices, and closes squares at random until it is small.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <map>
#include <optional>

#include "core/random.hpp"
#include "core/row_sets.hpp"
#include "methods/split/gpu/tasks.hpp"

namespace nqueens::cuda::split_gpu {
namespace {

/// The speed of PlainSearch on one core.
constexpr double kNodesPerSecond = 1e8;
/// Choosing a probe costs about this many nodes.
constexpr double kNodesToChoose = 2000;
constexpr std::size_t kMostProbes = 256;
constexpr std::size_t kUnitsToSample = 128;
/// After this many probes with the value 0, a size of table is given up. It is then unlikely to have any placements,
/// and each try uses up some of the 65,536 values of SearchSpec::board.
constexpr std::size_t kMostZeros = 256;
constexpr int kFreeFirstRows = 7;
/// Enough for a sweep with every window.
constexpr int kProbeSlices = kMostWindows;

using OpenRows = std::array<OpenRow, kMaxSize>;

/// The placements of one table of a search, by a plain recursion that shares nothing with the kernel. It knows neither
/// pairs nor halves.
class PlainSearch {
 public:
  /// Gives up after `most_nodes`.
  PlainSearch(const Geometry& geometry, const SearchSpec& spec, int table, std::span<const OpenRow> board,
              const Sweep& sweep, std::int64_t most_nodes)
      : first_count_(spec.first_count),
        count_(spec.first_count + spec.second_count),
        even_columns_(geometry.columns_of(sweep)),
        most_nodes_(most_nodes),
        table_(std::size_t{even_columns_} + 1) {
    for (int index = 0; index < count_; ++index) {
      const int position = index == count_ - 1 ? index + table : index;
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): a row may be negative
      const int row = spec.rows[position];
      const int second = index < first_count_ ? 0 : 1;  // its bits lie one column higher than those of the first class
      rows_[index] = {second == 1 ? board[position].second : board[position].first, (kMaxSize + row + second) / 2,
                      (2 * kMaxSize - row + second) / 2};
    }
    place(0, sweep.columns, 0, 0);
  }

  [[nodiscard]] std::int64_t nodes() const { return nodes_; }
  [[nodiscard]] std::uint32_t placements(Mask even_columns) const { return table_[even_columns]; }

 private:
  struct Row {
    Mask open;
    int rising;  ///< The numbers of the two diagonals through the square of bit 0.
    int falling;
  };

  void place(int index, Mask columns, std::uint64_t rising, std::uint64_t falling) {
    if (index == first_count_) columns = even_columns_;
    if (index == count_) {
      ++table_[even_columns_ ^ columns];
      return;
    }
    const Row row = rows_[index];
    Mask squares = columns & row.open & ~static_cast<Mask>(rising >> row.rising | falling >> row.falling);
    for (; squares != 0 && ++nodes_ < most_nodes_; squares = without_lowest(squares)) {
      const std::uint64_t queen = lowest_bit(squares);
      place(index + 1, columns - queen, rising | queen << row.rising, falling | queen << row.falling);
    }
  }

  int first_count_;
  int count_;
  Mask even_columns_;
  std::int64_t most_nodes_;
  std::int64_t nodes_ = 0;
  std::array<Row, kMostQueens> rows_{};
  std::vector<std::uint32_t> table_;
};

/// A real table of the fuller colour has too few placements to test much in a small search, so some tables of a probe
/// have their rows moved. The kinds take turns, for each number of queens in the second class.
enum class Rows : std::uint8_t { kReal, kDenseBranchingLate, kDenseBranchingEarly, kApart };
constexpr std::array kTurns{Rows::kDenseBranchingLate,  Rows::kReal, Rows::kApart,
                            Rows::kDenseBranchingEarly, Rows::kReal, Rows::kApart};

/// Crowds the first class into the top rows, where its queens attack each other as in a real table. The second class
/// goes out of their reach and has few placements, so that a small search can try every placement of the first.
void move_apart(SearchSpec& spec, Mask even_columns, OpenRows& board) {
  constexpr int kTopRows = 4;
  for (int index = 0; index < spec.first_count; ++index) spec.rows[index] = 2 * (index % kTopRows);
  std::fill_n(spec.rows + spec.first_count, spec.second_count + 1, kMaxSize - 1);
  board.fill({~0U, ~0U});
  const int first_column = (size_of(even_columns) - spec.second_count) / 2;
  for (int held = 0; held < spec.second_count - 1; ++held) {
    board[spec.first_count + held].second = bit(first_column + held);
  }
}

/// Moves each class to a single row, so that nearly all placements survive and fill the queues of the last rows. The
/// two rows are just near enough for the outer queens of the first class to attack the second, so that both diagonal
/// masks still matter. Returns the attacked columns.
Mask make_dense(SearchSpec& spec, const Sweep& sweep, Mask even_columns, bool branch_late, OpenRows& board) {
  const auto rising = [&](int distance) { return sweep.columns >> distance & even_columns; };
  const auto falling = [&](int distance) { return sweep.columns << (distance - 1) & even_columns; };
  const auto attacked = [&](int distance) { return rising(distance) | falling(distance); };
  int distance = kPackedColumns;
  while (distance > 1 && (rising(distance) == 0 || falling(distance) == 0) &&
         size_of(even_columns - attacked(distance - 1)) >= spec.second_count) {
    --distance;
  }
  std::fill_n(spec.rows, spec.first_count, 0);
  std::fill_n(spec.rows + spec.first_count, spec.second_count + 1, 2 * distance - 1);

  // The first class gets no more placements than it needs to give work to every warp, so some of its rows are held to
  // one of the middle columns. Those are its first rows or its last, since only a pass that branches fills its queues.
  const int held_rows = std::max(spec.first_count - kFreeFirstRows, 0);
  const auto held_column = [&](int held) { return nth_lowest_bit(sweep.columns, kFreeFirstRows / 2 + held); };
  Mask free_columns = ~0U;
  for (int held = 0; held < held_rows; ++held) free_columns -= held_column(held);
  board.fill({free_columns, ~0U});
  for (int held = 0; held < held_rows; ++held)
    board[branch_late ? held : kFreeFirstRows + held].first = held_column(held);
  return attacked(distance);
}

class ProbeMaker {
 public:
  explicit ProbeMaker(JobContext& context)
      : context_(context), catalogue_(context.catalogue), geometry_(context.tuning.geometry) {}

  /// The CPU's nodes so far.
  [[nodiscard]] double spent() const { return spent_; }

  std::size_t random_below(std::size_t limit) { return random_bits(draws_++, 0) % limit; }

  /// A probe of this group, whose tables have about `nodes` each. Empty if the draw gave no work.
  std::optional<Probe> make(const Group& group, double nodes) {
    spent_ += kNodesToChoose;
    std::vector<Chain> chains = context_.chains_of(group);
    std::erase_if(chains, [](const Chain& chain) { return chain.specs.empty() || chain.tracks.count == 0; });
    if (chains.empty()) return std::nullopt;
    const Chain& chain = chains[random_below(chains.size())];
    Probe probe{.task = context_.task_for(chain)};
    probe.task.specs = std::min<std::size_t>(chain.specs.size(), kProbeSearches);
    const auto first = chain.specs.begin() + static_cast<int>(random_below(chain.specs.size() - probe.task.specs + 1));
    probe.specs.assign(first, first + probe.task.specs);

    probe.task.probe = 1;
    probe.task.tracks = 1;
    // A slice's number only selects the global memory for its tables. Successive probes count down through the numbers,
    // so that together they test all of that memory.
    first_slice_ = std::max((first_slice_ > 0 ? first_slice_ : geometry_.track_slices) - kProbeSlices, 0);
    const std::size_t track = draw_track(chain.tracks, chain.weights[random_below(chain.weights.size())]);
    probe.task.first_track = catalogue_.add_start_of_track(track, kProbeSlices, first_slice_);
    for (auto& of_slot : kept_) {
      for (std::vector<std::uint32_t>& table : of_slot) table.assign(probe.task.cells, 0);
    }
    largest_count_ = 0;
    for (SearchSpec& spec : probe.specs) {
      close_squares(probe.task, spec, nodes / static_cast<double>(sweeps_of(probe.task, spec).size()));
      const Count value = add_table(probe.task, spec, 0) + (spec.paired ? add_table(probe.task, spec, 1) : 0);
      std::size_t& turn = turns_[spec.second_count];
      if (kTurns[turn % kTurns.size()] == Rows::kReal || value != 0) ++turn;
      probe.value += value;
    }
    narrow_cells(probe.task);
    return probe;
  }

  /// What the kernel adds to a probe's total before its first table.
  [[nodiscard]] std::uint64_t sum_of_weights(const BlockTask& task) const {
    std::uint64_t sum = 0;
    for (int index = 0; index < task.weights_used; ++index) {
      for (const Cell& cell : cells_of(task)) sum += weight_of(task, index, cell);
    }
    return sum;
  }

 private:
  /// A track's key affects the weights only where it equals the key of the rows. Such tracks are rare, so every fifth
  /// draw picks among them.
  std::size_t draw_track(Range range, const split::Weights& weights) {
    auto tracks = std::span(catalogue_.tracks).subspan(range.first, range.count);
    const std::span ties = std::ranges::equal_range(tracks, weights.lesser_key(), std::greater{}, &Track::key);
    if (tracks_drawn_++ % 5 == 0 && !ties.empty()) tracks = ties;
    return &tracks[random_below(tracks.size())] - catalogue_.tracks.data();
  }

  /// Of every four probes with a count above 1, one gets cells that its largest count crowds, and one gets cells that
  /// it overflows. See CellGuard.
  void narrow_cells(BlockTask& task) {
    const int bits = std::bit_width(largest_count_);
    if (bits < 2 || bits >= kCellBits || cells_drawn_++ % 2 == 1) return;
    task.cell_bits = cells_drawn_ % 4 == 1 ? bits - 1 : bits + 1;
  }

  [[nodiscard]] std::span<const Sweep> sweeps_of(const BlockTask& task, const SearchSpec& spec) const {
    const std::uint32_t* const edges = catalogue_.tracks[task.first_track].sweep_edges + (spec.black ? 1 : 0);
    return std::span(catalogue_.sweeps).subspan(edges[0], edges[1] - edges[0]);
  }

  /// Gives the search a board of its own, and may move its rows.
  void close_squares(const BlockTask& task, SearchSpec& spec, double nodes) {
    const Sweep& sweep = sweeps_of(task, spec).front();
    OpenRows board{};
    for (int index = 0; index <= spec.first_count + spec.second_count; ++index) {
      board[index] = catalogue_.open[spec.rows[index] & (kMaxSize - 1)];
    }
    const Rows rows = kTurns[turns_[spec.second_count] % kTurns.size()];
    const Mask even_columns = geometry_.columns_of(sweep);
    Mask attacked = 0;
    if (rows == Rows::kApart) {
      move_apart(spec, even_columns, board);
    } else if (rows != Rows::kReal) {
      attacked = make_dense(spec, sweep, even_columns, rows == Rows::kDenseBranchingLate, board);
    }
    board = thinned(board, spec, sweep, even_columns - attacked, nodes);
    for (OpenRow& row : board) row.second |= attacked;
    spec.board = static_cast<std::uint16_t>(catalogue_.open.size() / kMaxSize);
    catalogue_.open.insert(catalogue_.open.end(), board.begin(), board.end());
  }

  /// Returns what one table of the search adds to the task's total.
  Count add_table(const BlockTask& task, const SearchSpec& spec, int table) {
    const TableUse use = spec.tables[table];
    const auto board = std::span(catalogue_.open).subspan(std::size_t{kMaxSize} * spec.board, kMaxSize);
    const auto cells = cells_of(task);
    const Mask flip = spec.black ? full_mask(geometry_.even_columns()) : 0;
    Count total;
    for (const Sweep& sweep : sweeps_of(task, spec)) {
      const PlainSearch search(geometry_, spec, table, board, sweep, INT64_MAX);
      spent_ += static_cast<double>(search.nodes() + std::ssize(cells) * sweep.windows);
      for (int window = 0; window < sweep.windows; ++window) {
        const int slice = sweep.first_slice - first_slice_ + window;
        for (std::size_t cell = 0; cell < cells.size(); ++cell) {
          const Mask columns = (cells[cell].columns ^ flip) << window;
          const std::uint32_t count = geometry_.holds(sweep.half, columns) ? search.placements(columns) : 0;
          if (use.slot != kNoSlot) {
            std::uint32_t& kept = kept_[use.slot].at(slice)[cell];
            kept = count + (window < sweep.resumed_windows ? kept : 0);
          }
          if (count == 0) continue;
          largest_count_ = std::max(largest_count_, count);
          const std::uint64_t partners =
              kept_[use.partners[0]].at(slice)[cell] + kept_[use.partners[1]].at(slice)[cell];
          total += count * (partners + 1) * weight_of(task, use.weights, cells[cell]);
        }
      }
    }
    return total;
  }

  [[nodiscard]] std::span<const Cell> cells_of(const BlockTask& task) const {
    return std::span(catalogue_.cells).subspan(task.first_cell, task.cells);
  }

  /// One more than in a real task. See BlockTask::probe.
  [[nodiscard]] int weight_of(const BlockTask& task, int index, const Cell& cell) const {
    const Track& track = catalogue_.tracks[task.first_track];
    const split::Weights& weights = task.weights[index];
    if (weights.n % 2 == 0) return 1 + track.factor * weights.of_keys(track.key, cell.key);
    const Mask columns = split::unpack_odd(track.columns) | split::unpack_even(cell.columns);
    return 1 + track.factor * weights.of_rank(split::rank_of(weights.weighting, columns, weights.n));
  }

  /// Closes squares, so that the sweep has from half of `nodes` to all of them, or fewer if none need be closed. The
  /// second class can use `even_columns`.
  OpenRows thinned(const OpenRows& whole, const SearchSpec& spec, const Sweep& sweep, Mask even_columns, double nodes) {
    const auto shift = static_cast<int>(random_below(kPackedColumns));
    const int count = spec.first_count + spec.second_count;
    OpenRows board{};
    for (double children = 0.5; children < 2 * kPackedColumns;) {
      const OpenRows wider = narrowed(whole, spec, sweep, even_columns, nodes / (count + 1), children, shift);
      const auto found = static_cast<double>(PlainSearch(geometry_, spec, 0, wider, sweep, std::lround(nodes)).nodes());
      spent_ += found + kNodesToChoose / 10;
      if (found >= nodes - 1) break;
      board = wider;
      if (found > nodes / 2) break;
      children *= std::clamp(std::pow(nodes / (found + 1), 1.0 / (count + 1)), 1.1, 2.0);
    }
    return board;
  }

  /// The first rows stay open while they have under `most_width` placements, so that every warp has work. Each later
  /// row keeps a run of squares, enough to give a node so many `children` if only columns mattered. The runs start
  /// evenly apart, so that they leave room for each other, and all are moved by `shift`.
  static OpenRows narrowed(const OpenRows& whole, const SearchSpec& spec, const Sweep& sweep, Mask even_columns,
                           double most_width, double children, int shift) {
    OpenRows board = whole;
    double width = 1;
    for (int index = 0; index <= spec.first_count + spec.second_count; ++index) {
      const bool first = index < spec.first_count;
      const auto columns_of = [&](OpenRow row) {
        return first ? sweep.columns & row.first : even_columns & row.second;
      };
      const Mask columns = columns_of(whole[index]);
      const int size = std::max(size_of(columns), 1);
      const auto competes = [&](OpenRow row) { return (columns_of(row) & columns) != 0; };
      const auto taken = std::count_if(whole.begin() + (first ? 0 : spec.first_count), whole.begin() + index, competes);
      const int free = std::max(size - static_cast<int>(taken), 1);
      if (width < most_width / free) {
        width *= free;
        continue;
      }
      width = most_width;
      // Rounded up or down at random, so that the search grows a row at a time as `children` rises.
      const double kept = std::max(1.0, children * size / free + random_fraction(index, shift));
      const int start = shift + index * size / std::max<int>(first ? spec.first_count : spec.second_count, 1);
      Mask squares = 0;
      for (int place = 0; place <= kPackedColumns; ++place) {
        const int rank = (start + size_of(columns & full_mask(place))) % size;
        squares |= rank + 1 <= kept ? bit(place) : 0;
      }
      board[index] = {board[index].first & squares, board[index].second & squares};
    }
    return board;
  }

  const JobContext& context_;
  Catalogue& catalogue_;
  const Geometry& geometry_;
  std::uint64_t draws_ = 0;
  int tracks_drawn_ = 0;
  double spent_ = 0;
  int first_slice_ = 0;  ///< Of the latest probe.
  std::array<std::size_t, kPackedColumns + 1> turns_{};
  int cells_drawn_ = 0;
  std::uint32_t largest_count_ = 0;  ///< In any sweep of the latest probe.
  /// By slot and slice, the placements in each of the task's cells. Those of kNoSlot stay 0.
  std::array<std::array<std::vector<std::uint32_t>, kProbeSlices>, kTableSlots + 1> kept_;
};

/// Groups from all over the job, by their number of white queens. There are none of a size at which one
/// colour has no room.
std::map<int, std::vector<Group>> sample_groups(const JobContext& context, std::span<const Unit> units) {
  const int n = context.job.board.size();
  std::map<int, std::vector<Group>> by_size;
  const std::size_t count = std::min(units.size(), kUnitsToSample);
  for (std::size_t index = 0; index < count; ++index) {
    for (const Group& group : context.groups_of(units[index * units.size() / count].id)) {
      const int white = size_of(group.rows);
      if (split::may_fit_any(std::max(white, n - white), n)) by_size[white].push_back(group);
    }
  }
  return by_size;
}

}  // namespace

std::vector<Probe> make_probes(JobContext& context, std::span<const Unit> units, double seconds) {
  std::vector<Probe> probes;
  if (seconds <= 0) return probes;
  const std::map<int, std::vector<Group>> by_size = sample_groups(context, units);
  ProbeMaker maker(context);
  const double allowance = seconds * kNodesPerSecond / static_cast<double>(by_size.size());
  const double most_nodes = std::min(allowance / 20, 30.0 * context.tuning.geometry.packed_list_nodes);
  for (const auto& [size, groups] : by_size) {
    const double end = maker.spent() + allowance;
    const std::size_t first = probes.size();
    std::size_t zeros = 0;
    while (maker.spent() < end && probes.size() - first < kMostProbes / by_size.size() && zeros < kMostZeros) {
      // The first are large enough to overflow a list. Most are small, since every launch pays for them.
      const double nodes = most_nodes / static_cast<double>(1 + probes.size() - first);
      std::optional<Probe> probe = maker.make(groups[maker.random_below(groups.size())], nodes);
      // A probe with no placements can only catch a GPU that invents some, so one such probe is enough.
      if (!probe || (probe->value == 0 && zeros++ != 0)) continue;
      probe->value += maker.sum_of_weights(probe->task);
      probes.push_back(std::move(*probe));
    }
  }
  return probes;
}

}  // namespace nqueens::cuda::split_gpu
