// Runs a count on the model of a whole GPU, and prints its Load as JSON.
//
//   device_load N SCHEME SECONDS SMS QUEENS BLOCKED
//
// SECONDS is the count's time on the GPU if that were always full, and SMS its number of multiprocessors. QUEENS and
// BLOCKED are squares as for --place and --block, and may be empty.
#include <fmt/core.h>

#include <exception>

#include "device_model.hpp"
#include "run/devices.hpp"

namespace nqueens {
namespace {

/// A longer count is run in stretches. Its start and its end then lose under 0.3% of its time, which is left out.
constexpr double kLongestWholeCount = 40;
constexpr int kStretches = 8;
constexpr double kStretchSeconds = 5;

void print_load(const std::vector<std::string>& words) {
  if (words.size() != 6) throw InputError("usage: device_load N SCHEME SECONDS SMS QUEENS BLOCKED");
  Board board(std::stoi(words[0]));
  if (!words[5].empty()) board.block_squares(words[5]);
  if (!words[4].empty()) board.place_queens(words[4]);
  cuda::Gpu gpu = requested_gpus({}).front();
  gpu.multiprocessors = std::stoi(words[3]);
  const Assignment assignment(whole_count(board, make_config(board, words[1], {.device = Device::kCuda})), {{gpu}});
  const double seconds = std::stod(words[2]);

  model::calibrate(assignment, seconds);
  const model::Load load = seconds > kLongestWholeCount ? model::run_stretches(assignment, kStretches, kStretchSeconds)
                                                        : model::run_whole(assignment);
  fmt::print(R"({{"busy": {}, "longest_task": {}, "longest_launch": {}}}{})", load.busy, load.longest_task,
             load.longest_launch, '\n');
}

}  // namespace
}  // namespace nqueens

int main(int count, char** words) try {
  nqueens::print_load({words + 1, words + count});
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
