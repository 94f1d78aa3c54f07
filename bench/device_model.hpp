// A model of a whole GPU, for what gpusim's one timed SM cannot show: how full the real launches keep it.
//
// A program that links the model has it in place of CUDA's streams, events, memory and launches, and runs under gpusim
// for the GPU's properties alone. The engine, the pipeline and the dispatcher are those that ship. No kernel runs, so
// all values are 0 and engines must be unchecked. Time passes only while the engine's thread sleeps or waits.
#pragma once

#include "run/devices.hpp"

namespace nqueens::model {

/// Seconds of the model's time, but for `busy`.
struct Load {
  double busy = 0;  ///< The mean part of the resident blocks that are searching, from 0 to 1. Probes do not count.
  double longest_task = 0;
  double longest_launch = 0;  ///< From the start of its first block to the end of its last.
  double longest_stop = 0;    ///< From a stop until the engine has returned.
};

/// Gives the model the speed at which the assignment's one GPU, always full, would take `seconds` for it.
void calibrate(const Assignment& assignment, double seconds);

/// Runs the whole count.
Load run_whole(const Assignment& assignment);

/// Runs `count` stretches from all over the count, each for `seconds` once its launches have reached their usual size.
Load run_stretches(const Assignment& assignment, int count, double seconds);

}  // namespace nqueens::model
