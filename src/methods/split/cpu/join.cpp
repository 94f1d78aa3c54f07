// Fills a table by testing each placement of one class against hundreds of the other class at once. Under 1% of pairs
// are compatible (share no diagonal), so a class's first rows are placed by search, as a prefix, and each prefix queen
// filters out two thirds of the other class.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "methods/split/cpu/caches.hpp"
#include "methods/split/cpu/classes.hpp"
#include "methods/split/cpu/table.hpp"
#include "methods/split/cpu/time_model.hpp"
#include "methods/split/cpu/vector_loops.hpp"

namespace nqueens::split {
namespace {

constexpr Cell kNoCell = std::numeric_limits<Cell>::max();

/// Builds groups on demand. The group of i columns fills the first i rows, and is made by vector filters from the
/// memoised groups of its subsets of i - 1 columns. A search would mispredict a branch for every placement.
class GroupMaker {
 public:
  explicit GroupMaker(const VectorLoops& loops) : loops_(loops) {}

  void start(std::span<const ClassRow> rows, int columns) {
    for (std::size_t row = 0; row < rows.size(); ++row) attackers_[row] = Attacker(rows[row], rows.first(row));
    groups_.reset(columns);
    // The base case: the empty set of columns has one placement, with no queens.
    *groups_.make_room(1) = 0;
    groups_.add(0, 1);
  }

  /// The result is valid until the next call.
  std::span<const Code> group(Mask columns) {
    if (!groups_.has(columns)) make(columns);
    return groups_[columns];
  }

 private:
  void make(Mask columns) {
    std::size_t candidates = 0;
    for (Mask rest = columns; rest != 0; rest = without_lowest(rest))
      candidates += group(columns ^ lowest_bit(rest)).size();
    Code* const end = groups_.make_room(candidates);
    const int row = size_of(columns) - 1;
    std::size_t count = 0;
    for (Mask rest = columns; rest != 0; rest = without_lowest(rest)) {
      const int column = lowest_position(rest);
      extensions_[count++] = {groups_[columns ^ bit(column)], attackers_[row].from(column), code_of(row, column)};
    }
    groups_.add(columns, loops_.extend(std::span(extensions_).first(count), end));
  }

  const VectorLoops& loops_;
  /// Each row's attack on the rows before it.
  std::array<Attacker, kCodedRows> attackers_;
  Groups groups_;
  std::array<Extension, kCodedRows> extensions_;
};

/// Lists the placements of one class, prefix by prefix. The rows after the prefix are packed into a Code.
class ClassLister {
 public:
  explicit ClassLister(SharedCaches& caches) : caches_(caches), maker_(caches.loops) {}

  /// Starts listing the placements whose column set is in `sets`, which must outlive the listing. Prefixes have `depth`
  /// queens, and 1 to kCodedRows rows must remain after them.
  void start(const SquareClass& squares, int depth, std::span<const Mask> sets) {
    sets_ = sets;
    open_sets_[0].resize(sets.size());
    std::iota(open_sets_[0].begin(), open_sets_[0].end(), 0);

    const std::span<const ClassRow> coded = squares.rows_from(depth);
    for (int row = 0; row < depth; ++row) attackers_[row] = Attacker(squares.rows[row], coded);
    attacks_[0] = Attack::of_closed(coded);
    has_closed_ = std::ranges::any_of(coded, &ClassRow::closed);
    maker_.start(coded, squares.columns);
    // Each set needs a group for every choice of the prefix's columns, which may be only a share of all groups.
    const double needed = static_cast<double>(sets.size()) * PlacementModel::sets_of(squares.queens, depth);
    const double all = PlacementModel::sets_of(squares.columns, squares.queens - depth);
    stored_ = find_groups(coded, squares.columns, std::min(1.0, needed / all));
  }

  /// Call for every prefix, in the order of for_each_prefix.
  void enter(const Prefix& prefix) {
    if (prefix.queens == 0) return;
    const int column = prefix.last_column();
    attacks_[prefix.queens] = attacks_[prefix.queens - 1] | attackers_[prefix.queens - 1].from(column);
    const std::vector<std::uint16_t>& before = open_sets_[prefix.queens - 1];
    std::vector<std::uint16_t>& open = open_sets_[prefix.queens];
    open.resize(before.size());
    std::size_t count = 0;
    for (const std::uint16_t set : before) {
      open[count] = set;
      count += sets_[set] >> column & 1;
    }
    open.resize(count);
  }

  /// Appends to `list` the completions of the prefix just entered, which must have `depth` queens. They come set by
  /// set, for each set that contains the prefix's columns, and `done(index in sets)` is called after each.
  template <typename Done>
  void complete(const Prefix& prefix, CodeList& list, const Done& done) {
    const std::vector<std::uint16_t>& open = open_sets_[prefix.queens];
    if (stored_) {
      for (const std::uint16_t set : open) stored_->prefetch(sets_[set] ^ prefix.columns);
    }
    for (const std::uint16_t set : open) {
      const Mask columns = sets_[set] ^ prefix.columns;
      const std::span<const Code> group = stored_ ? (*stored_)[columns] : maker_.group(columns);
      if (prefix.queens == 0 && !has_closed_) {
        list.append(group);
      } else {
        list.advance(caches_.loops.filter(group, attacks_[prefix.queens], list.make_room(group.size())));
      }
      done(set);
    }
  }

 private:
  std::shared_ptr<const Groups> find_groups(std::span<const ClassRow> rows, int columns, double share) {
    // Cache only small groups: listing is a large part of the time only for quick tables, whose groups are small.
    constexpr std::size_t kMostBytes = std::size_t{2} << 20;
    const std::size_t bytes = caches_.model.group_bytes(columns, static_cast<int>(rows.size()));
    if (bytes > kMostBytes) return nullptr;
    // The groups depend only on the number of columns, and on each row's offset from the first.
    std::uint64_t key = columns;
    for (const ClassRow row : rows) key = key << 6 | (kMaxSize + row.rising - rows[0].rising);
    return caches_.groups.find(key, share, bytes, [&](Groups& groups, Charge& charge) {
      std::vector<Mask> sets;
      std::size_t codes = 0;
      for (Mask set = 0; set < bit(columns); ++set) {
        if (size_of(set) == std::ssize(rows)) codes += maker_.group(sets.emplace_back(set)).size();
      }
      if (!charge.add(Groups::bytes_for(columns, sets.size(), codes))) return false;
      groups.reset(columns);
      groups.make_room(codes);
      for (const Mask set : sets) {
        const std::span<const Code> group = maker_.group(set);
        std::ranges::copy(group, groups.make_room(group.size()));
        groups.add(set, group.size());
      }
      return true;
    });
  }

  SharedCaches& caches_;
  std::span<const Mask> sets_;
  /// [k]: the indices of the sets that contain the columns of the current prefix's first k queens.
  std::array<std::vector<std::uint16_t>, kMaxDepth + 1> open_sets_;
  /// The attack on the coded rows: from each row of the prefix, and, at attacks_[k], by its first k queens together.
  /// Groups ignore closed squares, so that all rows of one shape share them. Those squares count as attacked here.
  std::array<Attacker, kMaxDepth> attackers_;
  std::array<Attack, kMaxDepth + 1> attacks_{};
  bool has_closed_ = false;
  /// The cached groups of the coded rows. If null, maker_ builds them on demand.
  std::shared_ptr<const Groups> stored_;
  GroupMaker maker_;
};

/// Lists the placements of a table's first class for a batch of slices, and filters out the ones that a prefix of the
/// second class attacks.
/// The list is divided into *runs*: one per slice in a dense join, and one per first-class prefix in a sparse join.
class FirstClass {
 public:
  explicit FirstClass(SharedCaches& caches) : loops_(caches.loops), lister_(caches) {}

  /// Returns whether there is any placement.
  bool list(const TableRequest& request, const JoinShape& shape, ProgressPoller& poller) {
    const auto& [first, second] = request.classes;
    for (int row = 0; row < shape.second_depth; ++row) {
      attackers_[row] = Attacker(second.rows[row], first.rows_from(shape.first_depth));
    }
    Level& all = levels_[0];
    all.list.clear();
    all.bounds.assign(1, 0);
    prefixes_.clear();
    lister_.start(first, shape.first_depth, request.slices);
    for_each_prefix(first, shape.first_depth, [&](const Prefix& prefix) {
      lister_.enter(prefix);
      if (prefix.queens < shape.first_depth) return;
      lister_.complete(prefix, all.list, [&](std::size_t) {
        poller.poll();
        if (shape.layout == Layout::kDense) all.bounds.push_back(all.list.size());
      });
      if (shape.layout == Layout::kDense || all.list.size() == all.bounds.back()) return;
      all.bounds.push_back(all.list.size());
      prefixes_.push_back(prefix);
    });
    return all.list.size() > 0;
  }

  /// Call for each prefix of the second class, in the order of for_each_prefix. Full-depth prefixes may be skipped.
  void enter(const Prefix& prefix) {
    if (prefix.queens == 0) return;
    const Attack attack = attackers_[prefix.queens - 1].from(prefix.last_column());
    const Level& from = levels_[prefix.queens - 1];
    Level& to = levels_[prefix.queens];
    to.list.clear();
    to.bounds.resize(from.bounds.size());
    // A dense join's runs are short and have no prefix to test, so filter them all in one call.
    if (prefixes_.empty()) {
      const std::size_t steps = from.list.size() / FilterStep::kLeastCodes + 1;
      if (log_.size() < steps) log_.resize(steps);
      Code* const kept = to.list.make_room(from.list.size());
      loops_.filter_runs(from.list.codes().data(), from.bounds, attack, kept, to.bounds.data(), log_.data());
      to.list.advance(to.bounds.back());
      return;
    }
    for (std::size_t run = 0; run < prefixes_.size(); ++run) {
      if ((prefixes_[run].diagonals & prefix.diagonals) == 0) {
        const std::span<const Code> codes = from.list.codes().first(from.bounds[run + 1]).subspan(from.bounds[run]);
        to.list.advance(loops_.filter(codes, attack, to.list.make_room(codes.size())));
      }
      to.bounds[run + 1] = to.list.size();
    }
  }

  /// The placements not attacked by the first `queens` queens of the prefix last entered.
  [[nodiscard]] std::span<const Code> codes(int queens) const { return levels_[queens].list.codes(); }
  /// The start of each run in codes(queens), then the end of the last. Runs may be empty.
  [[nodiscard]] std::span<const std::size_t> bounds(int queens) const { return levels_[queens].bounds; }

  [[nodiscard]] const Prefix& prefix_of(std::size_t run) const { return prefixes_[run]; }

 private:
  struct Level {
    CodeList list;
    std::vector<std::size_t> bounds;
  };

  const VectorLoops& loops_;
  ClassLister lister_;
  /// Each run's first-class prefix. Empty in a dense join.
  std::vector<Prefix> prefixes_;
  /// For each prefix row of the second class, its attack on the first class's coded rows.
  std::array<Attacker, kMaxDepth> attackers_;
  /// [k]: the list after filtering by the first k queens of the second class's prefix.
  std::array<Level, kMaxDepth + 1> levels_;
  std::vector<FilterStep> log_;
};

/// Lists the second class for the join. A prefix's *suffix list* holds its completions, sorted by cell: as blocks for a
/// dense join, and as plain codes for a sparse one.
class SuffixLister {
 public:
  explicit SuffixLister(SharedCaches& caches) : loops_(caches.loops), lister_(caches) {}

  /// Starts listing a class. The lists cover only `cells`, which must stay valid until the last make().
  void start(const SquareClass& squares, const JoinShape& shape, std::span<const Mask> cells) {
    squares_ = squares;
    layout_ = shape.layout;
    lister_.start(squares, shape.second_depth, cells);
  }

  /// Call for every prefix, in the order of for_each_prefix.
  void enter(const Prefix& prefix) { lister_.enter(prefix); }

  /// The suffix list of the prefix just entered, which must have shape.second_depth queens. Valid until the next call.
  std::span<const Line> make(const Prefix& prefix) {
    list_.clear();
    return layout_ == Layout::kDense ? make_dense(prefix) : make_sparse(prefix);
  }

 private:
  std::span<const Line> make_dense(const Prefix& prefix) {
    // Write padding and cell labels in fixed amounts, usually more than needed, to avoid mispredicted loop exits.
    constexpr std::size_t kOctetsAtOnce = 8;
    std::size_t octets = 0;
    lister_.complete(prefix, list_, [&](Cell cell) {
      const std::size_t end = divide_up(list_.size(), kOctetBits);
      std::fill_n(list_.make_room(0), kOctetBits, kNoPlacement);
      list_.advance(end * kOctetBits - list_.size());
      if (end + kBlockOctets > octet_cells_.size()) octet_cells_.resize(end + kBlockOctets);
      do {
        std::fill_n(&octet_cells_[octets], kOctetsAtOnce, cell);
      } while ((octets += kOctetsAtOnce) < end);
      octets = end;
    });
    if (octets == 0) return {};
    const std::size_t blocks = divide_up(octets, kBlockOctets);
    std::fill_n(&octet_cells_[octets], kBlockOctets, kNoCell);
    pad_to(blocks * kBlockPlacements);
    const std::size_t lines = block_lines(squares_.n);
    const std::span<Line> suffixes = blank_suffixes(blocks * lines);
    for (std::size_t index = 0; index < blocks; ++index) {
      Line* const block = &suffixes[index * lines];
      std::memcpy(block, &octet_cells_[index * kBlockOctets], kCellLines * sizeof(Line));
      loops_.write_diagonal_lines(&list_.codes()[index * kBlockPlacements], squares_.rows_from(prefix.queens),
                                  squares_.n, block + kCellLines);
    }
    return suffixes;
  }

  std::span<const Line> make_sparse(const Prefix& prefix) {
    lister_.complete(prefix, list_, [](Cell) {});
    if (list_.size() == 0) return {};
    const std::span<Line> suffixes = blank_suffixes(divide_up((list_.size() + kOverrun) * sizeof(Code), sizeof(Line)));
    pad_to(suffixes.size_bytes() / sizeof(Code));
    std::memcpy(suffixes.data(), list_.codes().data(), suffixes.size_bytes());
    return suffixes;
  }

  void pad_to(std::size_t size) {
    const std::size_t padding = size - list_.size();
    std::fill_n(list_.make_room(padding), padding, kNoPlacement);
    list_.advance(padding);
  }

  std::span<Line> blank_suffixes(std::size_t lines) {
    if (suffixes_.size() < lines) suffixes_.resize(lines);
    return std::span(suffixes_).first(lines);
  }

  const VectorLoops& loops_;
  SquareClass squares_;
  Layout layout_ = Layout::kDense;
  ClassLister lister_;
  CodeList list_;
  std::vector<Cell> octet_cells_;
  std::vector<Line> suffixes_;
};

Cell first_cell(const Line& block) {
  Cell cell = 0;
  std::memcpy(&cell, &block, sizeof(cell));
  return cell;
}

class SliceJoin {
 public:
  explicit SliceJoin(SharedCaches& caches)
      : loops_(caches.loops),
        caches_(caches),
        first_(caches),
        suffix_lister_(caches),
        pair_tables_(kAllPairTableLines) {}

  void fill(const TableRequest& request, const JoinShape& shape, ProgressPoller& poller) {
    if (!first_.list(request, shape, poller)) return;
    if (shape.layout == Layout::kSparse) prepare_sparse(request, shape);
    const std::shared_ptr<const SuffixLists> stored = find_suffix_lists(request, shape, poller);
    if (!stored) suffix_lister_.start(request.classes.second, shape, request.cells.first(request.wanted));
    std::size_t list_index = 0;
    for_each_prefix(request.classes.second, shape.second_depth, [&](const Prefix& prefix) {
      poller.poll();
      if (!stored) suffix_lister_.enter(prefix);
      if (prefix.queens < shape.second_depth) {
        first_.enter(prefix);
        return;
      }
      const std::span<const Line> suffixes = stored ? std::span((*stored)[list_index++]) : suffix_lister_.make(prefix);
      if (suffixes.empty()) return;
      first_.enter(prefix);
      if (first_.codes(prefix.queens).empty()) return;
      if (shape.layout == Layout::kDense) {
        const bool has_next = stored && list_index < stored->size();
        join_dense(request, prefix, suffixes, has_next ? std::span((*stored)[list_index]) : std::span<const Line>{},
                   poller);
      } else {
        join_sparse(request, prefix, suffixes, poller);
      }
    });
  }

 private:
  std::shared_ptr<const SuffixLists> find_suffix_lists(const TableRequest& request, const JoinShape& shape,
                                                       ProgressPoller& poller) {
    const SquareClass& second = request.classes.second;
    const auto make = [&](SuffixLists& suffix_lists, Charge& charge) {
      suffix_lister_.start(second, shape, request.cells);
      bool fits = true;
      for_each_prefix(second, shape.second_depth, [&](const Prefix& prefix) {
        if (!fits) return;
        poller.poll();
        suffix_lister_.enter(prefix);
        if (prefix.queens < shape.second_depth) return;
        const std::span<const Line> suffixes = suffix_lister_.make(prefix);
        // The two extra lines account for the allocator's header and alignment.
        fits = charge.add(suffixes.size_bytes() + 2 * sizeof(Line));
        if (fits) suffix_lists.emplace_back(suffixes.begin(), suffixes.end());
      });
      return fits;
    };
    const double share = static_cast<double>(request.wanted) / static_cast<double>(request.cells.size());
    const auto key = std::uint64_t{second.row_set} << 8 | shape.second_depth << 1 | static_cast<int>(shape.layout);
    return caches_.suffix_lists.find(key, share, caches_.model.suffix_bytes(second.queens, shape), make);
  }

  const Lookup* lookups_of(std::span<const Code> codes) {
    if (lookups_.size() < codes.size() + kOverrun) lookups_.resize(codes.size() + kOverrun);
    loops_.make_lookups(codes, lookups_.data());
    return lookups_.data();
  }

  void join_dense(const TableRequest& request, const Prefix& prefix, std::span<const Line> suffixes,
                  std::span<const Line> next_suffixes, ProgressPoller& poller) {
    const SquareClass& first = request.classes.first;
    const DenseInput input = {.request = &request,
                              .open = {.rows = first.rows_from(0), .columns = first.columns, .taken = prefix.diagonals},
                              .lookups = lookups_of(first_.codes(prefix.queens)),
                              .bounds = first_.bounds(prefix.queens),
                              .pair_tables = pair_tables_.data()};
    const std::size_t lines = block_lines(first.n);
    // Octets are sorted by cell, so the wanted cells come first.
    const auto is_wanted = [&](std::span<const Line> rest) {
      return !rest.empty() && first_cell(rest[0]) < request.wanted;
    };
    while (is_wanted(suffixes)) {
      poller.poll();
      const Line* const block = suffixes.data();
      suffixes = suffixes.subspan(lines);
      const std::span<const Line> next = is_wanted(suffixes) ? suffixes : next_suffixes;
      loops_.join_block(input, block, next.first(std::min(lines, next.size())));
    }
  }

  void prepare_sparse(const TableRequest& request, const JoinShape& shape) {
    const auto& [first, second] = request.classes;
    const std::span<const ClassRow> second_rows = second.rows_from(shape.second_depth);
    sparse_first_.describe(first, shape.first_depth);
    sparse_second_.describe(second, shape.second_depth);
    sparse_first_.index(request.slices, 1);
    sparse_second_.index(request.cells, request.stride);
    for (int row = 0; row < shape.first_depth; ++row) attackers_[row] = Attacker(first.rows[row], second_rows);
  }

  void join_sparse(const TableRequest& request, const Prefix& prefix, std::span<const Line> suffixes,
                   ProgressPoller& poller) {
    // The last few codes are kNoPlacement.
    const std::span all(reinterpret_cast<const Code*>(suffixes.data()), suffixes.size_bytes() / sizeof(Code));
    const auto is_wanted = [&](Code code) {
      return code != kNoPlacement &&
             sparse_second_.offsets[prefix.columns | columns_of(code, sparse_second_.rows.size())] <
                 request.wanted * request.stride;
    };
    // left[k]: the wanted codes of the suffix list that the first k queens of the run's prefix do not attack.
    std::array<std::span<const Code>, kMaxDepth + 1> left = {
        all.first(std::ranges::partition_point(all, is_wanted) - all.begin())};
    const std::span<const std::size_t> bounds = first_.bounds(prefix.queens);
    const Prefix* previous = nullptr;
    for (std::size_t run = 0; run + 1 < bounds.size(); ++run) {
      if (bounds[run] == bounds[run + 1]) continue;
      poller.poll();
      const Prefix& own = first_.prefix_of(run);
      // Reuse the filtered lists for the leading queens that this run's prefix shares with the previous one.
      const int same = previous != nullptr ? lowest_position(previous->code ^ own.code) / 4 : 0;
      for (int row = same; row < own.queens; ++row) {
        Code* const to = unattacked_[row].make_room(left[row].size());
        left[row + 1] = {to, loops_.filter(left[row], attackers_[row].from(column_of(own.code, row)), to)};
      }
      const std::span<const Code> codes = first_.codes(prefix.queens).first(bounds[run + 1]).subspan(bounds[run]);
      join_lists({&sparse_first_, own, codes}, {&sparse_second_, prefix, left[own.queens]}, request, poller);
      previous = &own;
    }
  }

  void join_lists(SparseList one, SparseList other, const TableRequest& request, ProgressPoller& poller) {
    if (one.codes.empty() || other.codes.empty()) return;
    const auto time = [&](const SparseList& blocked, const SparseList& streamed) {
      const std::size_t halves = divide_up(blocked.codes.size(), kBlockPlacements / 2);
      const std::size_t blocks = halves / 2;
      return stream_time(request.classes.first.n, static_cast<double>(blocks), static_cast<double>(halves % 2),
                         static_cast<int>(blocked.squares->rows.size()),
                         {static_cast<double>(streamed.codes.size()), static_cast<int>(streamed.squares->rows.size())});
    };
    if (time(other, one) < time(one, other)) std::swap(one, other);
    const SparseInput input = {one,           other,          lookups_of(other.codes), pair_tables_.data(),
                               queues_.get(), request.tallies};
    for (std::size_t first = 0; first < one.codes.size(); first += kBlockPlacements) {
      poller.poll();
      loops_.join_sparsely(input, first);
    }
  }

  const VectorLoops& loops_;
  SharedCaches& caches_;
  FirstClass first_;
  SuffixLister suffix_lister_;
  std::vector<Line> pair_tables_;
  std::vector<Lookup> lookups_;

  std::unique_ptr<SparseQueues> queues_ = std::make_unique_for_overwrite<SparseQueues>();
  SparseClass sparse_first_;
  SparseClass sparse_second_;
  /// For each prefix row of the first class: its attack on the second class's coded rows, and the suffix list after
  /// filtering by the queens up to that row.
  std::array<Attacker, kMaxDepth> attackers_;
  std::array<CodeList, kMaxDepth> unattacked_;
};

}  // namespace

Join make_join(SharedCaches& caches) { return std::bind_front(&SliceJoin::fill, std::make_shared<SliceJoin>(caches)); }

}  // namespace nqueens::split
