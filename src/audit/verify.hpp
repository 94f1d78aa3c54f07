// Recomputes the units of a saved run.
#pragma once

#include "audit/findings.hpp"
#include "audit/saved_run.hpp"

namespace nqueens::audit {

/// See verify_run(). It leaves the run with its ledger read again.
Findings verify(SavedRun& saved, const VerifyOptions& selection, const Options& options);

}  // namespace nqueens::audit
