// split_sample N SAMPLES: writes every ticket of the whole board, and searches an even sample of their slices on card
// 0. It prints the host's seconds, its microseconds for each row set, and how many times the sample the board is.
// `board-cost` runs it under gpusim.
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <exception>
#include <random>
#include <string>
#include <vector>

#include "kernels/split/launcher.hpp"
#include "kernels/split/ticket_writer.hpp"

namespace nqueens::cuda::split_kernel {
namespace {

/// One slice of one strand.
struct Sample {
  Ticket ticket;
  std::vector<Step> steps;

  /// Samples that are near in this order are near in cost.
  [[nodiscard]] auto kind() const {
    const Step& taller = std::ranges::max(steps[0], steps[1], {}, &Step::second_count);
    return std::pair(taller.first_count + taller.second_count, steps.size());
  }
};

/// Calls `visit(writer)` after each launch of the whole job.
template <typename Visit>
void write_all(const Source& source, const run::Job& job, Visit visit) {
  constexpr double kLaunchWork = 0.06 * 170 * kSplitWorkPerSmSecond;  // as on an RTX 5090
  TicketWriter writer(source, job.units);
  for (Launch launch; launch.whole_units < job.units.size();) {
    launch = {};
    writer.write(kLaunchWork, launch);
    visit(writer);
  }
}

/// Every slice of every strand is as likely. A draw of many is sorted by kind and thinned, which steadies the mix.
std::vector<Sample> draw(const Source& source, const run::Job& job, double slices, int wanted) {
  constexpr int kThinning = 64;
  std::mt19937_64 random(1850);  // NOLINT(bugprone-random-generator-seed): the figure must be repeatable
  std::uniform_real_distribution<double> within;
  const double spacing = slices / wanted / kThinning;
  std::vector<Sample> many;
  double passed = 0;
  double next = within(random) * spacing;
  write_all(source, job, [&](const TicketWriter& writer) {
    for (const Ticket& ticket : writer.tickets()) {
      while (next < passed + ticket.slices) {
        const auto steps = writer.steps().subspan(ticket.first_step, ticket.steps);
        Ticket& one = many.emplace_back(ticket, std::vector(steps.begin(), steps.end())).ticket;
        one.first_slice += static_cast<std::uint32_t>(next - passed);
        one.first_step = 0;
        one.slices = 1;
        next = (static_cast<double>(many.size()) + within(random)) * spacing;
      }
      passed += ticket.slices;
    }
  });
  std::ranges::stable_sort(many, {}, &Sample::kind);
  std::vector<Sample> few;
  for (std::size_t index = kThinning / 2; index < many.size(); index += kThinning) few.push_back(many[index]);
  return few;
}

/// A launch for each sample.
class SampleFeed final : public Feed {
 public:
  SampleFeed(const std::vector<Sample>& samples, Launcher& launcher, std::size_t threads)
      : samples_(samples), launcher_(launcher), threads_(threads) {}

  void prepare(double /*budget*/, std::span<std::byte> input, Launch& launch) override {
    launch.segments.push_back({.unit = next_, .totals = threads_});
    launcher_.prepare({&samples_[next_].ticket, 1}, samples_[next_].steps, input, launch);
    launch.whole_units = ++next_;
  }

  void enqueue(const LaunchSite& site) override { launcher_.enqueue(site); }

 private:
  const std::vector<Sample>& samples_;
  Launcher& launcher_;
  std::size_t threads_;
  std::size_t next_ = 0;
};

void sample_board(int n, int wanted) {
  const Inventory inventory = find_cards();
  if (inventory.cards.empty()) throw DeviceError(inventory.why_none);
  const Card& card = inventory.cards.front();
  const run::Job job = split::make_job(n);
  const Source source(job, true, tune(n, card));

  double slices = 0;
  const std::clock_t began = std::clock();
  write_all(source, job, [&](const TicketWriter& writer) {
    for (const Ticket& ticket : writer.tickets()) slices += ticket.slices;
  });
  const double host_seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  double row_sets = 0;
  for (const run::Unit& unit : job.units) {
    for (const split::Plan& plan : split::plans_of_unit(job, unit.id, true)) row_sets += plan.member_count;
  }

  const std::vector<Sample> samples = draw(source, job, slices, wanted);
  Launcher launcher(source.tuning, source.catalogue, false);
  SampleFeed feed(samples, launcher, source.tuning.geometry.threads);
  Pipeline(card, launcher.capacity(), kSplitWorkPerSmSecond).run(feed, samples.size(), {});
  fmt::print("{:.4f} {:.3f} {:.1f}\n", host_seconds, 1e6 * host_seconds / row_sets,
             slices / static_cast<double>(samples.size()));
}

}  // namespace
}  // namespace nqueens::cuda::split_kernel

int main(int count, char** words) try {
  if (count != 3) throw std::invalid_argument("usage: split_sample N SAMPLES");
  nqueens::cuda::split_kernel::sample_board(std::stoi(words[1]), std::max(1, std::stoi(words[2])));
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
