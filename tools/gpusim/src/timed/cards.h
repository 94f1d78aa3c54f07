// Every constant of the timed mode, with its source. Change one only for a measurement on a GPU, such as
// those of microbenchmarks.cu.
//
//   H        github.com/lomolisso/h100-microbench, experiments 04 and 07, measured on an H100 NVL
//   N        the notes of github.com/cicuvc/nvidia-sass-document, measured on an RTX 5090 and used for every card
//   P        cuda-notes.md of github.com/peterallenwebb/pnqueens
//   Q        github.com/ademeure/QuickRunCUDA, measured on a B300 only
//   fitted   to the published times in README.md; there is one such constant
//   assumed  no measurement stands behind it
//
// Times are in cycles. Fixed latencies need no constant: ptxas writes them into each instruction as its stall.
#pragma once

#include <string_view>

#include "base.h"

namespace gpusim::timed {

// clang-format off
//                                        value     source
constexpr u32 kSchedulers               = 4;     // the CUDA programming guide
constexpr u32 kIntegerPipeCycles        = 2;     // N; for the ALU and for IMAD
constexpr u32 kWideMultiplyCycles       = 4;     // N; IMAD.WIDE and IMAD.HI
constexpr u32 kLightPipeCycles          = 1;     // N, scalar_math_pipe_catalog; twice that for 64 bits
constexpr u32 kXuPipeCycles             = 8;     // N, for MUFU; POPC and FLO go by that
constexpr u32 kRegisterBanks            = 2;     // N, gb202_compute_pipelines; each gives a register a cycle
constexpr u32 kRegisterWindow           = 3;     // assumed; the time after issue in which operands are read
constexpr u32 kOperandCycles            = 2;     // N, mio_lsu_xu_topology; a register of a memory or XU instruction
constexpr u32 kWavefrontCycles          = 2;     // N, the same; for one scheduler, while the SM does one a cycle
constexpr u32 kAtomicWavefronts         = 1;     // Q; those of a shared atomic, over those of a store
constexpr u32 kTakenBranch              = 10;    // fitted
constexpr u32 kDivergence               = 10;    // assumed; on top of a taken branch
constexpr u32 kIndirectBranch           = 20;    // assumed
constexpr u32 kBarrierArrivalCycles     = 2;     // H, Q, and N, adu_topology; an SM counts one warp in this time
constexpr u32 kBarrierLatency           = 12;    // H, and assumed for other GPUs; from the last count to the release
constexpr u32 kShuffleLatency           = 26;    // assumed
constexpr u32 kSharedAtomicLatency      = 38;    // assumed
constexpr u32 kXuLatency                = 18;    // assumed
constexpr u32 kL1Latency                = 33;    // assumed
constexpr u32 kLocalLatency             = 120;   // assumed
constexpr u32 kLocalWavefronts          = 4;     // assumed
constexpr u32 kGlobalAtomicOverL2       = 60;    // assumed
constexpr u32 kConstantLatency          = 28;    // assumed
constexpr u32 kUniformConstantLatency   = 14;    // assumed
constexpr u32 kUniformSpecialLatency    = 30;    // assumed; S2UR
constexpr u32 kToUniformLatency         = 12;    // assumed; R2UR
constexpr u32 kOtherLatency             = 24;    // assumed; anything else that sets a scoreboard
constexpr u32 kOtherReadLatency         = 10;    // assumed; until such an instruction has read its operands
constexpr u32 kMemoryReadLatency        = 5;     // assumed; the same, from when a memory instruction has its operands
constexpr u32 kXuQueueCycles            = 8;     // assumed; the backlog at which the XU takes no more
constexpr u32 kOperandQueueCycles       = 16;    // assumed; the same for memory instructions' operands
constexpr u32 kWavefrontQueueCycles     = 64;    // assumed; and for their wavefronts
constexpr u32 kL1Kilobytes              = 28;    // assumed

struct Card {
  std::string_view name;
  u32 cc;
  u32 sms;                // the makers' data
  double gigahertz;       // P for the RTX 5090; else assumed
  u32 requestCycles;      // N for 2; else assumed. An SM admits one memory instruction in this time
  u32 sharedLatency;      // H for the H100; else assumed. From a load to a load whose address it gives
  u32 l2Latency;          // assumed
  u32 dramLatency;        // assumed
  u32 l2KilobytesPerSm;   // assumed
  bool hasLightPipe;      // N; it takes MOV, SEL, ISETP, IADD, VIADD and VIMNMX, but not IADD3
};

constexpr Card kCards[] = {
    // name     cc   SMs  GHz   request  shared  L2   DRAM  L2 KB  light
    {"rtx5090", 120, 170, 2.75, 2,       26,     350, 750,  560,   true},
    {"rtx4090", 89,  128, 2.7,  2,       26,     350, 750,  560,   false},
    {"h100",    90,  132, 1.98, 1,       23,     260, 520,  300,   false},
    {"a100",    80,  108, 1.41, 1,       26,     260, 520,  300,   false},
};
// clang-format on

}  // namespace gpusim::timed
