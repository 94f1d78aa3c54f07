// Lists the starts of a board, which are the units of a `dfs` job.
#include <algorithm>
#include <span>

#include "core/squares.hpp"
#include "methods/dfs/dfs.hpp"

namespace nqueens::dfs {
namespace {

constexpr std::size_t kEnoughStarts = 1024;

/// The queens on the four central lines, sorted. If one queen covers two lines, kNoQueen fills the last place.
using Cover = std::array<Square, 4>;
constexpr Square kNoQueen{kMaxSize, kMaxSize};

Cover normalised(Cover cover) {
  std::ranges::sort(cover);
  std::fill(std::unique(cover.begin(), cover.end()), cover.end(), kNoQueen);
  return cover;
}

/// Whether both squares can hold queens: they are the same square, or do not attack each other.
bool compatible(Square one, Square other) {
  return one == other || (one.row != other.row && !contains(attacked_by(one, other.row), other.column));
}

/// The size of the cover's orbit, or 0 if the cover is not the least of that orbit.
int weight_of(const Cover& cover, std::span<const Transform> group, int n) {
  int unchanged = 1;
  for (const Transform transform : group.subspan(1)) {
    Cover image = cover;
    for (Square& queen : image) {
      if (queen != kNoQueen) queen = transformed(queen, transform, n);
    }
    std::ranges::sort(image);
    if (image < cover) return 0;
    if (image == cover) ++unchanged;
  }
  return static_cast<int>(group.size()) / unchanged;
}

std::vector<Start> central_starts(const RowMasks& open, std::span<const Transform> group, int n) {
  const int near = (n - 2) / 2;
  const int far = n - 1 - near;
  std::vector<Start> starts;
  Cover chosen;
  const auto cover_line = [&](const auto& self, int line) -> void {
    if (line == std::ssize(chosen)) {
      const Cover cover = normalised(chosen);
      const int weight = weight_of(cover, group, n);
      if (weight != 0) starts.push_back({{cover.begin(), std::ranges::find(cover, kNoQueen)}, weight});
      return;
    }
    const int across = line % 2 == 0 ? near : far;
    for (int along = 0; along < n; ++along) {
      const Square queen = line < 2 ? Square{across, along} : Square{along, across};
      const auto fits = [&](Square other) { return compatible(queen, other); };
      if (!contains(open[queen.row], queen.column) || !std::all_of(chosen.begin(), chosen.begin() + line, fits))
        continue;
      chosen[line] = queen;
      self(self, line + 1);
    }
  };
  cover_line(cover_line, 0);
  std::ranges::sort(starts, {}, &Start::queens);
  return starts;
}

/// The transforms of `symmetry` that leave the open squares as they are, the identity first.
std::vector<Transform> group_of(const RowMasks& open, Symmetry symmetry, int n) {
  const std::size_t most = symmetry == Symmetry::kFull ? kTransforms.size() : symmetry == Symmetry::kMirror ? 2 : 1;
  std::vector<Transform> group;
  for (const Transform transform : std::span(kTransforms).first(most)) {
    if (transformed(open, transform, n) == open) group.push_back(transform);
  }
  return group;
}

void append_children(const Start& start, const RowMasks& open, int n, std::vector<Start>& children) {
  Remainder remainder(open, n);
  for (const Square queen : start.queens) remainder.place(queen);
  if (remainder.rows == 0) {
    children.push_back(start);
    return;
  }
  const int tightest = remainder.tightest_row();
  for (Mask rest = remainder.open[tightest]; rest != 0; rest = without_lowest(rest)) {
    children.emplace_back(start).queens.push_back({tightest, lowest_position(rest)});
  }
}

}  // namespace

std::vector<Start> list_starts(const Board& board, Symmetry symmetry) {
  const int n = board.size();
  const RowMasks open = open_squares(board);
  const std::vector<Transform> group = group_of(open, symmetry, n);
  const bool central = n >= 4 && (board.empty() || group.size() > 1);
  std::vector<Start> starts = central ? central_starts(open, group, n) : std::vector<Start>(1);
  if (board.empty()) return starts;

  for (int round = 0; round < n && starts.size() < kEnoughStarts; ++round) {
    std::vector<Start> children;
    for (const Start& start : starts) append_children(start, open, n, children);
    starts = std::move(children);
  }
  if (starts.empty()) starts.push_back({{}, 0});  // a job has at least one unit
  return starts;
}

}  // namespace nqueens::dfs
