// place() and enter() of kernels/dfs/step.hpp on vectors, and the search that calls them. Highway includes this file
// once for each instruction set, and picks one of them at run time.
#include "methods/dfs/cpu/search.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/dfs/cpu/search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "methods/compress-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nqueens::dfs::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using MaskTag = hn::CappedTag<Mask, 16>;
using Masks = hn::Vec<MaskTag>;

struct Frames {
  Masks columns;
  Masks left;
  Masks right;
  Masks candidates;
};

HWY_INLINE Masks less_lowest(Masks sets) { return hn::And(sets, hn::Sub(sets, hn::Set(MaskTag{}, 1))); }

HWY_INLINE Masks unattacked_among(Mask open, Masks columns, Masks left, Masks right) {
  return hn::AndNot(hn::Or(left, right), hn::And(columns, hn::Set(MaskTag{}, open)));
}

HWY_INLINE Frames children_of(const Frames& parents, Masks queens, const Row& row) {
  const Masks none = hn::Zero(MaskTag{});
  const Masks above = hn::Set(MaskTag{}, row.gap_above);
  const Masks below = hn::Set(MaskTag{}, row.gap_below);
  const Masks columns = hn::Xor(parents.columns, queens);
  const Masks left = hn::Or(parents.left, hn::Shl(queens, above));
  const Masks right = hn::Or(parents.right, hn::Shr(queens, above));
  Frames children{columns, hn::Shl(left, below), hn::Shr(right, below),
                  unattacked_among(row.open, columns, left, right)};

  const Masks next = unattacked_among(row.open_below, columns, children.left, children.right);
  const Masks only = hn::IfThenElseZero(hn::Eq(less_lowest(next), none), next);
  const Masks attackers = hn::Or(only, hn::Or(hn::Shl(only, below), hn::Shr(only, below)));
  children.candidates = hn::IfThenZeroElse(hn::Eq(next, none), hn::AndNot(attackers, children.candidates));
  return children;
}

/// Stores the frames that have candidates into `list` at `position`, and returns the position after them.
HWY_INLINE std::size_t keep_living(const Frames& frames, FrameList& list, std::size_t position) {
  const MaskTag tag;
  const nqueens::HWY_NAMESPACE::Compressor<MaskTag> compress(hn::Ne(frames.candidates, hn::Zero(tag)));
  hn::StoreU(compress(frames.columns), tag, list.columns.data() + position);
  hn::StoreU(compress(frames.left), tag, list.left.data() + position);
  hn::StoreU(compress(frames.right), tag, list.right.data() + position);
  hn::StoreU(compress(frames.candidates), tag, list.candidates.data() + position);
  return position + compress.count();
}

/// Tries one candidate of each of the last `count` frames of `parents`, and drops those that have no more. Appends
/// the children that have candidates to `children`.
void step_frames(FrameList& parents, std::size_t count, const Row& next_row, FrameList& children) {
  const MaskTag tag;
  const Row row = next_row;  // a copy, which the stores cannot alias
  const std::size_t end = parents.size;
  // The last vector reads past the end, so pad with frames that have no columns or candidates and yield nothing.
  hn::StoreU(hn::Zero(tag), tag, parents.columns.data() + end);
  hn::StoreU(hn::Zero(tag), tag, parents.candidates.data() + end);
  std::size_t kept = end - count;
  std::size_t born = children.size;
  for (std::size_t index = kept; index < end; index += hn::Lanes(tag)) {
    const Masks candidates = hn::LoadU(tag, parents.candidates.data() + index);
    const Frames frames{hn::LoadU(tag, parents.columns.data() + index), hn::LoadU(tag, parents.left.data() + index),
                        hn::LoadU(tag, parents.right.data() + index), less_lowest(candidates)};
    kept = keep_living(frames, parents, kept);
    born = keep_living(children_of(frames, hn::Xor(candidates, frames.candidates), row), children, born);
  }
  parents.size = kept;
  children.size = born;
}

}  // namespace nqueens::dfs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nqueens::dfs {

HWY_EXPORT(step_frames);

namespace {

/// Counts the completions of frames with two rows left, and empties the list.
void finish_frames(FrameList& frames, const Row& last_row, SearchCounts& counts) {
  for (std::size_t index = 0; index < frames.size; ++index) {
    const Frame frame{{frames.columns[index], frames.left[index], frames.right[index]}, frames.candidates[index]};
    for (const Mask queen : {lowest_bit(frame.candidates), without_lowest(frame.candidates)}) {
      const Mask placed = queen != 0 ? 1 : 0;
      const Mask solved = is_solution(place(frame, queen, last_row), last_row) ? placed : 0;
      counts.completions += solved;
      counts.nodes += placed + solved;
    }
  }
  frames.size = 0;
}

}  // namespace

SearchCounts CpuSearch::complete(const Plan& plan, std::span<const Triple> triples) {
  const Row& row = plan.rows[plan.thread_rows];
  SearchCounts counts;
  if (plan.thread_rows <= 1) {
    counts.completions = std::ranges::count_if(triples, [&](const Triple& triple) { return is_solution(triple, row); });
    counts.nodes = counts.completions * plan.thread_rows;
    return counts;
  }
  FrameList& roots = stack_[plan.thread_rows];
  for (const Triple& triple : triples) {
    const Frame frame = enter(triple, row);
    roots.columns[roots.size] = frame.below.columns;
    roots.left[roots.size] = frame.below.left;
    roots.right[roots.size] = frame.below.right;
    roots.candidates[roots.size] = frame.candidates;
    if (frame.candidates != 0) ++roots.size;
  }
  for (int rows = plan.thread_rows; rows >= 2; --rows) drain(plan, rows, 0, counts);
  return counts;
}

/// Steps the list with `rows` rows left until at most `down_to` frames remain. Short lists waste vector lanes, so a
/// deeper list is drained only to half a pass until the lists above it are finished.
void CpuSearch::drain(const Plan& plan, int rows, std::size_t down_to, SearchCounts& counts) {
  FrameList& frames = stack_[rows];
  while (frames.size > down_to) {
    if (rows == 2) return finish_frames(frames, plan.rows[1], counts);
    const std::size_t count = std::min(frames.size, FrameList::kPass);
    HWY_DYNAMIC_DISPATCH(step_frames)(frames, count, plan.rows[rows - 1], stack_[rows - 1]);
    counts.nodes += count;
    drain(plan, rows - 1, FrameList::kPass / 2, counts);
  }
}

}  // namespace nqueens::dfs
#endif
