// Reads what `nqueens bench` is to time.
#pragma once

#include <array>
#include <string_view>

#include "bench/series.hpp"
#include "cli/command.hpp"

namespace nqueens::cli {

/// Those that read_bench_settings() reads.
inline constexpr std::array<std::string_view, 12> kTimingOptions = {
    "SIZES",      "--engines",        "--threads",         "--depth",         "--gpus",   "--symmetry",
    "--external", "--external-count", "--external-status", "--external-time", "--repeat", "--budget"};

/// Throws InputError.
bench::Settings read_bench_settings(const Arguments& arguments);

}  // namespace nqueens::cli
