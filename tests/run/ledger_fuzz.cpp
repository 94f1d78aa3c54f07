// Any bytes, read as a ledger file, must be refused or counted without a crash.
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "nqueens/errors.hpp"
#include "run/ledger/format.hpp"
#include "run/ledger/ledger.hpp"

namespace nqueens::ledger {
namespace {

/// A fuzzer cannot guess checksums, so this puts them right to reach the code behind them.
std::string with_checksums(const std::string& text) {
  std::istringstream lines(text);
  std::string result;
  std::string check;
  for (std::string line; std::getline(lines, line); result += line + '\n') {
    if (!check.empty()) {
      line = line.substr(0, line.rfind(' '));
      line += ' ' + sha256((check + ' ').append(line)).substr(0, 12);
    } else if (line.starts_with("check")) {
      check = sha256(result).substr(0, 12);
      line = "check " + check;
    }
  }
  return result;
}

void read(const std::string& text) {
  std::istringstream first(text);
  const std::optional<Header> header = LedgerParser(first).read_header();
  Job job{header ? board_of(header->job) : Board(8), header ? header->job.scheme : "split"};
  for (UnitId id = 0; id < 64; ++id) job.units.push_back({id * 3, 1});

  Facts facts(job);
  std::istringstream once(text);
  facts.add_file(once, "once");
  const std::string exported = to_text(export_of(Ledger(facts)));
  static_cast<void>(summarize(Ledger(facts)));
  std::istringstream twice(text);
  facts.add_file(twice, "twice");
  if (to_text(export_of(Ledger(facts))) != exported) std::abort();
}

}  // namespace
}  // namespace nqueens::ledger

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  for (const std::string& variant : {text, nqueens::ledger::with_checksums(text)}) {
    try {
      nqueens::ledger::read(variant);
    } catch (const nqueens::Error&) {
      continue;
    }
  }
  return 0;
}
