// Fills a table by setting each placement of one class against hundreds of the other's at once. Under one pair in a
// hundred can stand together, so a class's first rows are placed by search, and each of those queens filters out two
// thirds of the other class.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "split/cpu/commons.hpp"
#include "split/cpu/first_class.hpp"
#include "split/cpu/join_shape.hpp"
#include "split/cpu/pulse.hpp"
#include "split/cpu/sheets.hpp"
#include "split/cpu/tally.hpp"
#include "split/cpu/vector_loops.hpp"

namespace nqueens::split {

class SliceJoin {
 public:
  /// The loops of `commons` must have vectors.
  explicit SliceJoin(Commons& commons);

  /// The shape must suit the classes. The cells must be those of the commons.
  void fill(const TableRequest& request, const JoinShape& shape, Pulse& pulse);

 private:
  std::shared_ptr<const Sheets> find_sheets(const TableRequest& request, const JoinShape& shape, Pulse& pulse);
  const Probe* probes_of(std::span<const Code> codes);
  void join_dense(const TableRequest& request, const Prefix& prefix, std::span<const Line> sheet,
                  std::span<const Line> next_sheet, Pulse& pulse);
  void prepare_sparse(const TableRequest& request, const JoinShape& shape);
  void join_sparse(const TableRequest& request, const Prefix& prefix, std::span<const Line> sheet, Pulse& pulse);
  void join_lists(SparseList one, SparseList other, const TableRequest& request, Pulse& pulse);

  const VectorLoops& loops_;
  Commons& commons_;
  FirstClass first_;
  SheetMaker maker_;
  std::vector<Line> pair_tables_;
  std::vector<Probe> probes_;

  std::unique_ptr<SparseQueues> queues_ = std::make_unique_for_overwrite<SparseQueues>();
  SparseClass sparse_first_;
  SparseClass sparse_second_;
  /// By row of the first class's prefix: its attack on a sparse sheet, and what it and the rows before leave of that.
  std::array<Attacker, kMaxDepth> attackers_;
  std::array<CodeList, kMaxDepth> unattacked_;
};

}  // namespace nqueens::split
