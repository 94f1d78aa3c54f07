// Known values from tests/data, and a plain way to run an engine.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/engine.hpp"
#include "core/mask.hpp"
#include "nqueens/count.hpp"

namespace nqueens::test {

/// One line of a table, by column name.
struct Record {
  std::map<std::string, std::string> cells;

  [[nodiscard]] bool has(const std::string& column) const { return cells.at(column) != "-"; }
  [[nodiscard]] int integer(const std::string& column) const { return std::stoi(cells.at(column)); }
  [[nodiscard]] Mask mask(const std::string& column) const { return std::stoul(cells.at(column), nullptr, 16); }
  [[nodiscard]] Count count(const std::string& column) const { return Count::parse(cells.at(column)); }
};

/// Reads tests/data/NAME.tsv. Throws if it has no records, so that a loop over them cannot pass by being empty.
std::vector<Record> read_table(const std::string& name);

Count published_total(int n);

/// The value of each of the job's units, computed in one batch.
std::vector<Count> values_of(const Job& job, Engine& engine);

Count total_of(const Job& job, Engine& engine);

}  // namespace nqueens::test
