// A trial of real units cannot time a GPU. One unit of a wide board takes minutes, and since launches overlap, a trial
// that is cut short has spent time on work that it has not reported. So each GPU searches even samples of the whole
// job, one after another without a pause and each to its end, and the time for which it was searching is scaled up.
#include "devices/gpu_forecast.hpp"

#include <cmath>
#include <map>
#include <numeric>

#include "base/clock.hpp"
#include "devices/workers.hpp"

namespace nqueens {
namespace {

constexpr std::size_t kSamplesPerGpu = 24;
constexpr double kNanoseconds = 1e9;

/// Each unit that the scheduler hands it stands for one sample of the real units. Its value is the time of the search,
/// in nanoseconds.
class SampleTimer final : public Engine {
 public:
  SampleTimer(std::unique_ptr<Engine> sampler, std::vector<Unit> units)
      : sampler_(std::move(sampler)), units_(std::move(units)) {}

  BatchResult run(std::span<const Unit> /*one*/, const Control& control) override {
    return time_of(sampler_->run(units_, control));
  }

  void run_all(const Batches& batches, const Control& control) override {
    sampler_->run_all({.take = [&] { return batches.take() ? std::optional(units_) : std::nullopt; },
                       .hand_in = [&](const BatchResult& result) { batches.hand_in(time_of(result)); }},
                      control);
  }

 private:
  static BatchResult time_of(const BatchResult& sample) {
    if (!sample.values.back()) return {.values = {std::nullopt}};
    return {.values = {Count(static_cast<std::uint64_t>(sample.times.kernel * kNanoseconds))}};
  }

  std::unique_ptr<Engine> sampler_;
  std::vector<Unit> units_;
};

std::vector<Worker> make_timers(const Assignment& assignment, double share) {
  std::vector<Worker> workers = make_workers(assignment, kOnlyTimed);
  const auto work = std::make_shared<const Work>(assignment);
  for (std::size_t index = 0; index < workers.size(); ++index) {
    const cuda::Sample sample{.share = share, .seed = index * workers.size() * kSamplesPerGpu};
    workers[index].batch_seconds = 0;  // so that a batch is one unit
    workers[index].make_engine = [work, card = assignment.devices.cards[index], sample] {
      return std::make_unique<SampleTimer>(make_engine(*work->job, work->config, card, sample), work->units);
    };
  }
  return workers;
}

}  // namespace

std::optional<Forecast> forecast_on_gpus(const Assignment& assignment, double seconds, double longest,
                                         const Hooks& hooks) {
  std::vector<Unit> samples(kSamplesPerGpu * assignment.devices.cards.size());
  const double share = std::min(1.0, seconds / assignment.guessed_seconds() / static_cast<double>(samples.size()));
  const double cost = share * assignment.cost();
  for (UnitId id = 0; id < samples.size(); ++id) samples[id] = {id, cost};

  std::map<std::string, std::vector<double>> seconds_by_gpu;  // that it would need for the whole job, by each sample
  std::stop_source stop;
  const std::stop_callback relay(hooks.stop, [&] { stop.request_stop(); });
  const Stopwatch stopwatch;
  Hooks own{.stop = stop.get_token(), .on_warning = hooks.on_warning};
  own.on_values = [&](const Worker& gpu, std::span<const UnitValue> times) {
    seconds_by_gpu[gpu.name].push_back(times.front().value.to_double() / kNanoseconds / share);
  };
  own.on_progress = [&](double /*done*/, double /*speed*/) {
    if (stopwatch.seconds() > longest) stop.request_stop();
  };
  const double setup = schedule(samples, make_timers(assignment, share), own).setup_seconds;
  if (hooks.stop.stop_requested()) return std::nullopt;

  double jobs_per_second = 0;
  std::vector<double> ratios;  // of each sample's time to its GPU's mean
  for (const auto& [gpu, times] : seconds_by_gpu) {
    const double mean = std::reduce(times.begin(), times.end()) / static_cast<double>(times.size());
    jobs_per_second += 1 / mean;
    for (const double time : times) ratios.push_back(mean > 0 ? time / mean : 1);
  }
  if (ratios.empty()) return guessed_forecast(assignment.guessed_seconds());
  return sampled_forecast(setup, 1 / jobs_per_second, ratios);
}

}  // namespace nqueens
