#include "nqueens/runs.hpp"

#include "audit/compare.hpp"
#include "audit/verify.hpp"
#include "base/lots.hpp"
#include "ledger/export.hpp"
#include "ledger/summary.hpp"

namespace nqueens {
namespace {

/// The options without those that the run or the file decides. A sample has no record, as it never resumes.
Options for_verifying(const VerifyOptions& selection, Options options, bool keeps_record) {
  require_valid(selection.shard);
  if (selection.sample == 0) throw InputError("a sample needs at least one item");
  options.transposed = false;
  if (!keeps_record || selection.sample) options.record.reset();
  return options;
}

}  // namespace

RunStatus run_status(const std::filesystem::path& folder, const Options& options) {
  const audit::SavedRun saved(folder, options);
  RunStatus status = ledger::summarize(saved.ledger);
  status.wrong_total = saved.wrong_total(options);
  if (status.wrong_total.empty()) status.total = saved.ledger.total();
  return status;
}

RunExport export_run(const std::filesystem::path& folder, const Options& options) {
  const audit::SavedRun saved(folder, options);
  const ledger::Export values = ledger::export_of(saved.ledger);
  return {ledger::to_text(values), values.units - values.rows.size(), ledger::digest_of(values),
          saved.wrong_total(options)};
}

Findings verify_run(const std::filesystem::path& folder, const VerifyOptions& selection, const Options& options) {
  const Options own = for_verifying(selection, options, false);
  audit::SavedRun saved(folder, own);
  Findings findings = selection.against ? audit::compare(&saved, *selection.against, selection, own)
                                        : audit::verify(saved, selection, own);
  findings.wrong_total = saved.wrong_total(own);
  findings.rules_out = audit::rules_out(selection, findings);
  return findings;
}

Findings verify_file(const std::filesystem::path& file, const VerifyOptions& selection, const Options& options) {
  if (selection.against) throw InputError("only a run can be set against a file");
  Findings findings = audit::compare(nullptr, file, selection, for_verifying(selection, options, true));
  findings.rules_out = audit::rules_out(selection, findings);
  return findings;
}

}  // namespace nqueens
