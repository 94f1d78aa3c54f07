#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "nqueens/nqueens.hpp"
#include "support/errors.hpp"
#include "support/scratch.hpp"

namespace nqueens {
namespace {

class RunFolder : public testing::Test {
 protected:
  void count_shard(std::uint64_t index) {
    static_cast<void>(try_count(Board(12), {.record = RecordRun{folder_, {index, 2}}}));
  }

  test::Scratch scratch_;
  std::filesystem::path folder_ = scratch_.path() / "run";
};

TEST_F(RunFolder, HasATotalOnlyWhenItIsWhole) {
  EXPECT_THROW(static_cast<void>(run_status(folder_)), InputError);
  count_shard(0);
  const RunStatus half = run_status(folder_);
  EXPECT_EQ(half.board, Board(12));
  EXPECT_EQ(half.scheme, "split");
  EXPECT_FALSE(half.total);
  EXPECT_EQ(half.unfinished_shards, std::vector<std::uint64_t>{1});
  EXPECT_EQ(export_run(folder_).missing_units, half.units - half.units_done);
  EXPECT_FALSE(verify_run(folder_, {.sample = std::nullopt}).passed());

  count_shard(1);
  EXPECT_EQ(run_status(folder_).total, 14200);
  EXPECT_NE(export_run(folder_).text.find("# total 14200\n"), std::string::npos);
}

TEST_F(RunFolder, IsVerifiedByASampleOrAgainstAnExport) {
  count_shard(0);
  count_shard(1);
  const Findings sampled = verify_run(folder_, {.sample = 5});
  EXPECT_TRUE(sampled.passed());
  EXPECT_EQ(sampled.results, std::vector<std::string>{"recomputed 5 units: 5 equal, 0 different"});
  EXPECT_EQ(run_status(folder_).units_confirmed, 5);
  EXPECT_EQ(verify_run(folder_, {.sample = 5, .seed = sampled.seed}).compared, 5);
  EXPECT_EQ(verify_run(folder_, {.sample = std::nullopt}).inherited, 5);

  const std::filesystem::path file = scratch_.path() / "theirs";
  std::ofstream(file) << export_run(folder_).text;
  EXPECT_TRUE(verify_run(folder_, {.against = file}).passed());
  EXPECT_EQ(verify_file(file).file_total, 14200);
  std::ofstream(file) << "12,db,4,1\n";
  EXPECT_EQ(verify_run(folder_, {.against = file}).mismatches, 1);
  EXPECT_THROW(static_cast<void>(verify_run(folder_, {.sample = 0})), InputError);
  EXPECT_THROW(static_cast<void>(verify_run(folder_, {.shard = {0, 0}})), InputError);
}

TEST_F(RunFolder, IsFilledByAPoolOverAnyTransport) {
  std::vector<Delivery> arrived;
  const auto begin = [&](const Order& order, auto units) {
    std::vector<std::uint64_t> wanted;
    for (const auto& [unit, cost] : units) wanted.push_back(unit);
    std::stop_source done;
    std::size_t left = wanted.size();
    const auto deliver = [&](const Delivery& delivery) {
      arrived.push_back(delivery);
      arrived.back().host = "far away";
      left -= delivery.values.size();
      if (left == 0) done.request_stop();
    };
    serve(order, [&] { return std::exchange(wanted, {}); }, deliver,
          {.device = Device::kCpu, .stop = done.get_token()});
    arrived.push_back(arrived.front());
  };
  const Pool pool{begin, [&] { return std::exchange(arrived, {}); }};
  EXPECT_EQ(count(12, {.pool = &pool}), 14200);
  EXPECT_EQ(count(12, {.record = RecordRun{folder_}, .pool = &pool}), 14200);
  EXPECT_EQ(run_status(folder_).contributions.at(0).host, "far away");
  EXPECT_EQ(verify_run(folder_, {.sample = 8}, {.device = Device::kCpu, .pool = &pool}).confirmed, 8);

  const auto collect_with_a_wrong_copy = [&] {
    arrived.back().values.front().second += 8;
    return pool.collect();
  };
  const Pool faulty{begin, collect_with_a_wrong_copy};
  EXPECT_THROW(static_cast<void>(count(12, {.pool = &faulty})), MismatchError);

  const auto unit_1 = [] { return std::vector<std::uint64_t>{1}; };
  EXPECT_THROW(serve({"12", "split"}, unit_1, {}, {}), InputError);
  EXPECT_THROW(serve({"12", "newer"}, unit_1, {}, {}), InputError);
  const std::string device = run_status(folder_).contributions.at(0).device;
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  EXPECT_THROW(serve({"12", "split", "", {device + " of " + host.data()}}, unit_1, {}, {.device = Device::kCpu}),
               DeviceError);
}

TEST_F(RunFolder, NamesStayTextInErrorsAndWarnings) {
  folder_ = scratch_.path() / "a\n\x1b\xff\xc2\x9b\xed\xa0\x80\xc0\x80\xe2\x80\xae é♛";
  EXPECT_TRUE(test::is_refused([&] { static_cast<void>(run_status(folder_)); }, "/a??\ufffd?\ufffd\ufffd? é♛:"));
  count_shard(0);
  std::ofstream(folder_ / "b\r\xfe.ledger") << "damaged";
  std::string warning;
  static_cast<void>(run_status(folder_, {.on_warning = [&](std::string_view text) { warning = text; }}));
  EXPECT_TRUE(warning.starts_with("b?\ufffd.ledger has")) << warning;
}

}  // namespace
}  // namespace nqueens
