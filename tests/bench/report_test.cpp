#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "bench/external.hpp"
#include "bench/output.hpp"
#include "bench/results.hpp"
#include "nqueens/errors.hpp"

namespace nqueens::bench {
namespace {

Series cpu(Method method, int threads) { return {.engine = "cpu", .method = method, .threads = threads}; }

Series gpu(Method method, bool simulated = false) {
  return {.kind = Series::Kind::kCuda, .engine = "card", .method = method, .gpus = 1, .simulated = simulated};
}

Row timed(const Series& series, int n, double seconds) { return {series, n, seconds, {seconds}}; }

testing::AssertionResult has(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no " << part << " in:\n" << text;
}

TEST(Speedups, AreOverTheBaselineAndOverTheSameMethodOnAllCores) {
  std::vector<Row> rows{timed(cpu(Method::kBaseline, 1), 12, 100), timed(cpu(Method::kSplit, 1), 12, 40),
                        timed(cpu(Method::kSplit, 4), 12, 10),     timed(cpu(Method::kDfs, 4), 12, 5),
                        timed(gpu(Method::kSplit), 12, 2),         timed(gpu(Method::kSplit), 13, 4),
                        timed(gpu(Method::kSplit, true), 12, 1)};
  Results results{.rows = rows};
  add_speedups(results, 4);
  rows = results.rows;
  EXPECT_EQ(rows[4].over_baseline, 50);
  EXPECT_EQ(rows[4].over_cpu, 5);
  EXPECT_FALSE(rows[4].baseline_extrapolated);
  EXPECT_DOUBLE_EQ(rows[5].over_baseline.value(), 25.0 * 73712 / 14200);
  EXPECT_TRUE(rows[5].baseline_extrapolated);
  EXPECT_FALSE(rows[5].over_cpu);
  EXPECT_FALSE(rows[6].over_baseline || rows[6].over_cpu);

  EXPECT_TRUE(has(to_text(results), "~130x"));
  EXPECT_TRUE(has(to_gnuplot(make_figures(results).at(1)), "baseline extrapolated"));
}

TEST(Speedups, TheBaselinesWarmUpIsExtrapolatedUnlessItIsTiny) {
  for (const int n : {10, 11}) {
    Results results{.rows = {timed(cpu(Method::kSplit, 1), 12, 1)},
                    .baseline_warm_up = timed(cpu(Method::kBaseline, 1), n, 1)};
    add_speedups(results, 1);
    EXPECT_EQ(results.rows[0].over_baseline, n == 11 ? std::optional(14200.0 / 2680) : std::nullopt);
  }
}

TEST(Reference, IsTheMostLikeSeriesAndElseTheFastest) {
  Results results{.rows = {timed(cpu(Method::kDfs, 1), 12, 40), timed(cpu(Method::kDfs, 4), 12, 12),
                           timed({.engine = "other", .threads = 1}, 12, 8), timed(gpu(Method::kSplit), 12, 2),
                           timed(gpu(Method::kSplit, true), 12, 2), timed(gpu(Method::kSplit), 13, 2)},
                  .reference = "cpu"};
  const auto speedups = [&] {
    add_over_reference(results);
    std::vector<double> values;
    values.reserve(results.rows.size());
    for (const Row& row : results.rows) values.push_back(row.over_reference.value_or(0));
    return values;
  };
  EXPECT_EQ(speedups(), (std::vector<double>{1, 1, 5, 6, 0, 0}));
  results.reference = "cpu, 1 thread";
  EXPECT_EQ(speedups(), (std::vector<double>{1, 40.0 / 12, 5, 20, 0, 0}));
}

TEST(Reference, AWholeProcessIsSetAgainstOursWithStartUpAndAKernelWithout) {
  Results results{
      .rows = {timed(gpu(Method::kSplit), 12, 1), timed({.kind = Series::Kind::kExternal, .engine = "mine"}, 12, 6)},
      .reference = "mine"};
  EXPECT_TRUE(has(to_text(results), "our start-up is missing"));
  results.rows[0].process_seconds = 3;
  add_over_reference(results);
  EXPECT_EQ(results.rows[0].over_reference, 2);
  EXPECT_TRUE(has(paper_times(results), "12 &      3.00 &      6.00 \\\\"));
  EXPECT_TRUE(has(paper_times(results), "start-up included"));

  results.rows[1].series.kernel_timed = true;
  results.rows[1].process_seconds = 9;
  add_over_reference(results);
  EXPECT_EQ(results.rows[0].over_reference, 6);
  EXPECT_TRUE(has(paper_speedups(results), "12 &      6.00 &      1.00 \\\\"));
}

TEST(Efficiency, IsAgainstTheFewestThreadsOnTheSameBoard) {
  Results results{.rows = {timed(cpu(Method::kSplit, 2), 12, 8), timed(cpu(Method::kSplit, 8), 12, 4),
                           timed(cpu(Method::kSplit, 8), 13, 9)}};
  add_efficiencies(results);
  EXPECT_EQ(results.rows[0].efficiency, 1);
  EXPECT_EQ(results.rows[1].efficiency, 0.5);
  EXPECT_FALSE(results.rows[2].efficiency);
}

TEST(Merge, NamesNoMoreOfAMachineThanTellsSeriesApart) {
  const auto study = [](const char* host, const char* model, int n, double seconds) {
    const std::string gpus = std::string("cuda:0 ") + model + " (compute capability 9.0, 132 SMs, 81000 MiB)";
    return Results{.origins = {{{{"host", host}, {"cards", gpus}}}}, .rows = {timed(gpu(Method::kSplit), n, seconds)}};
  };
  const auto machines = [&](const Results& other) {
    std::string names;
    for (const Row& row : merge(std::array{study("a", "H100", 12, 1), other}).rows) names += row.series.machine + "|";
    return names;
  };
  EXPECT_EQ(machines(study("a", "H100", 12, 1)), "|");
  EXPECT_EQ(machines(study("b", "H100", 13, 2)), "||");
  EXPECT_EQ(machines(study("b", "A100", 11, 2)), "A100|H100|");
  EXPECT_EQ(machines(study("b", "H100", 12, 2)), "H100, a|H100, b|");
  EXPECT_EQ(machines(study("a", "H100", 12, 2)), "H100, a, study 1|H100, a, study 2|");
}

TEST(Paper, HasOneUnitAndLeavesNoSeriesOffThePage) {
  Results results{.rows = {timed(cpu(Method::kSplit, 1), 12, 0.000012345), timed(cpu(Method::kSplit, 2), 13, 0.99951)}};
  EXPECT_TRUE(has(paper_times(results), "in milliseconds"));
  EXPECT_TRUE(has(paper_times(results), "12 &    0.0123 &        -- \\\\\n13 &        -- &      1000 \\\\"));
  for (int threads = 3; threads <= 9; ++threads) results.rows.push_back(timed(cpu(Method::kSplit, threads), 13, 20));
  for (const char* part : {"in seconds", " 0.0000123 ", " 1.00 ", " 20.0 ", "(continued)", "tab:nqueens-times-2"}) {
    EXPECT_TRUE(has(paper_times(results), part));
  }
  EXPECT_EQ(paper_speedups(results), "");
}

TEST(Paper, GivesEachGpuItsSpeedupOverAllCores) {
  Results results{.rows = {timed(cpu(Method::kSplit, 1), 12, 90), timed(cpu(Method::kSplit, 4), 12, 30),
                           timed(gpu(Method::kDfs), 12, 1), timed(gpu(Method::kSplit, true), 12, 1)}};
  add_speedups(results, 4);
  EXPECT_EQ(paper_gpu_speedups(results), "");
  results.rows.push_back(timed(gpu(Method::kSplit), 12, 2));
  add_speedups(results, 4);
  EXPECT_TRUE(has(paper_gpu_speedups(results), "12 &      15.0 \\\\"));
}

TEST(Earlier, OnlyAChangeLargerThanTheNoiseIsMarked) {
  const Series series = cpu(Method::kSplit, 4);
  Results results{.rows = {timed(series, 12, 1.02), timed(series, 13, 1.2), timed(series, 14, 1.2),
                           timed(series, 15, 1), timed(cpu(Method::kSplit, 2), 12, 9)}};
  add_earlier(results, {.rows = {{series, 12, 1}, {series, 13, 1, {}, 0.1}, {series, 14, 1, {}, 0.3}}});
  const std::vector<Row>& rows = results.rows;
  EXPECT_FALSE(rows[0].changed.value());
  EXPECT_TRUE(rows[1].changed.value());
  EXPECT_FALSE(rows[2].changed.value());
  EXPECT_FALSE(rows[3].earlier_seconds || rows[4].earlier_seconds);
}

TEST(Reports, FlagSimulatedAndPublishedRowsInEveryFormat) {
  Results results{.rows = {timed(gpu(Method::kSplit, true), 22, 1)}};
  add_published_times(results.rows, 22, 22);
  ASSERT_EQ(results.rows.size(), 3);
  const std::string script = to_gnuplot(make_figures(results).at(0));
  for (const std::string& text : {to_text(results), to_markdown(results), to_latex(results), script}) {
    for (const char* part : {"simulated", "authors'", "kernel time", "wall time", "RTX 5090"})
      EXPECT_TRUE(has(text, part));
  }
  for (const std::string& text : {to_csv(results), to_json(results)}) {
    for (const char* part : {"(simulated)", "published", "RTX 5090", "github.com"}) EXPECT_TRUE(has(text, part));
  }
}

TEST(Reports, KeepNamesAsPlainText) {
  const std::string name = R"(=a_b,"c" 50% \input{x} `id` it's|)";
  const Results results{.origins = {{{{"host", name}}}}, .rows = {timed({.engine = name}, 8, 1)}};
  EXPECT_TRUE(has(to_csv(results), R"(8,"'=a_b,""c"" 50% \input{x} `id` it's|",)"));
  EXPECT_TRUE(has(to_latex(results), R"(Host: =a\_b,"c" 50\% \textbackslash{}input\{x\} `id` it's\textbar{})"));
  EXPECT_TRUE(has(to_markdown(results), R"(| =a\_b,"c" 50% \\input{x} \`id\` it's\| |)"));
  EXPECT_TRUE(has(to_gnuplot(make_figures(results).at(0)), R"(title "=a_b,\"c\" 50% \134input{x} \140id\140 it's|")"));
}

TEST(Figures, ScalingUsesTheLargestBoardWithTheWholeSweep) {
  const Results results{.rows = {timed(cpu(Method::kSplit, 1), 12, 2), timed(cpu(Method::kSplit, 4), 12, 1),
                                 timed(cpu(Method::kSplit, 1), 13, 9), timed(cpu(Method::kSplit, 4), 13, 3),
                                 timed(cpu(Method::kSplit, 4), 14, 20)}};
  const Figure figure = make_figures(results).at(1);
  EXPECT_EQ(figure.name, "threads");
  EXPECT_EQ(figure.curves.at(0).label, "cpu, n=13");
  EXPECT_EQ(figure.curves.at(0).points.at(1).y, 3);
  EXPECT_EQ(figure.curves.at(1).points.at(1).y, 4);
}

TEST(Figures, OneBoardIsPlottedAgainstTheSettingThatIsSwept) {
  const auto at_depth = [](int depth) { return timed({.engine = "dfs", .depth = depth}, 12, depth); };
  const Figure figure = make_figures({.rows = {at_depth(4), at_depth(6), timed({.engine = "split"}, 12, 1)}}).at(0);
  EXPECT_EQ(figure.x_label, "Depth (n=12)");
  ASSERT_EQ(figure.curves.size(), 2);
  for (const Curve& curve : figure.curves) {
    EXPECT_EQ(curve.points.at(0).x, 4);
    EXPECT_EQ(curve.points.at(1).x, 6);
    EXPECT_EQ(curve.level, curve.label == "split");
  }
}

TEST(Figures, ASeriesKeepsItsPenInEveryPlotAndStudy) {
  const auto split = [](int threads, int n) { return timed({.engine = "split-cpu", .threads = threads}, n, 1); };
  const int alone = make_figures({.rows = {split(4, 12)}}).at(0).curves.at(0).pen;
  const std::vector<Figure> figures =
      make_figures({.rows = {timed({.engine = "dfs-cpu"}, 12, 1), split(1, 12), split(4, 12), split(4, 13)}});
  const std::vector<Curve>& times = figures.at(0).curves;
  EXPECT_EQ(times.at(2).pen, alone);
  EXPECT_EQ((std::set{times[0].pen, times[1].pen, alone}).size(), 3);
  EXPECT_EQ(figures.at(1).name, "threads");
  EXPECT_EQ(figures[1].curves.at(0).pen, alone);
}

TEST(Figures, NoTwoCurvesDifferInColourAlone) {
  Figure figure;
  for (int pen = 0; pen < 30; ++pen) figure.curves.push_back({.pen = pen, .points = {{1, 1}}});
  const std::string script = to_gnuplot(figure);
  std::set<std::string> looks;
  for (std::size_t at = 0; (at = script.find("with linespoints", at + 1)) != std::string::npos;) {
    looks.insert(script.substr(at, script.find(" lc rgb", at) - at));
  }
  EXPECT_EQ(looks.size(), 30);
}

TEST(External, ItsOwnTimeIsTheLastNumberThatFitsThePattern) {
  EXPECT_EQ(stated_time("setup: 3 ms\nkernel:   250 ms\ntotal: 9 s\n", "kernel: {ms} ms"), 0.25);
  EXPECT_EQ(stated_time("n=12 took 4s, then 1.5e-1s", "{s}s"), 0.15);
  EXPECT_EQ(stated_time("time:.5\r\n", "time: {s}"), 0.5);
  EXPECT_EQ(stated_time("14200 in 2.0 us.", "in {us} us"), 2e-6);
  EXPECT_EQ(stated_time("time 1,5, done", "time {s},"), 1.5);
  EXPECT_EQ(stated_time("time 0,250", "time {s}"), 0.25);
  EXPECT_EQ(stated_time("time:01:02:03.5", "time:{s}"), 3723.5);
  EXPECT_EQ(stated_time("10,724,125", ",{ms}"), 0.125);
  EXPECT_FALSE(stated_time("time 1:05", "time {ms}"));
  for (const char* output : {"", "time", "time 1,250", "time 1,2,3", "time -1", "time 1.2.3", "time\n7"}) {
    EXPECT_FALSE(stated_time(output, "time {s}")) << output;
  }
  EXPECT_FALSE(stated_time("1,250 ms", "{ms} ms"));
}

TEST(External, WordsAreGroupedAsInAShellAndNothingIsExpanded) {
  std::vector<External> externals;
  add_external(R"(mine=sh  'a b' "c \"d\"" e\ f '' $HOME ; n={n}{n})", externals);
  const External& external = externals.at(0);
  EXPECT_EQ(external.name, "mine");
  EXPECT_EQ(filled_in({.program = external}, 8).words,
            (std::vector<std::string>{"sh", "a b", "c \"d\"", "e f", "", "$HOME", ";", "n=88"}));
}

TEST(External, WithoutAPatternOnlyOneNumberMayBeTheCount) {
  for (const char* output : {"14200", "12 14200\n", "Q(12)=14200, 3 ms", "There are 14,200.", "12,14200,0.25", "14 200",
                             "12 14 200 125 ms", "14'200", "14_200", "14.200 Lösungen", "\x1b[1;32m14\u202f200\x1b[0m",
                             "14200 with 8 threads in 0,25 s", "x86, 12x12: 14200 of 14200 (100%) in 1.234"}) {
    EXPECT_EQ(stated_count(plain_output(output), {}, 12), "14200") << output;
  }
  for (const char* output : {"", "14201", "114200", "142000", "0.14200", "14200.5", "-14200", "14200ms", "1,014,200"}) {
    EXPECT_NE(stated_count(output, {}, 12), "14200") << output;
  }
  for (const char* output :
       {"14198, not 14200", "no. 14200\nno. 14201", "11 2680\n12 14200", "-5 for 14200", "14198boards of 14200"}) {
    EXPECT_THROW(stated_count(output, {}, 12), InputError) << output;
  }
  EXPECT_EQ(stated_count("14200 in 3,5", {.time_pattern = "in {ms}"}, 12), "14200");
  EXPECT_EQ(stated_count("10,724", {}, 10), "724");
  EXPECT_EQ(stated_count("1 1", {}, 1), "1");
}

TEST(External, ItsCountIsTheLastNumberThatFitsThePattern) {
  const auto count = [](const char* output, const char* pattern) {
    return stated_count(output, filled_in({.program = {.count_pattern = pattern}}, 8), 8);
  };
  EXPECT_EQ(count("got 90, wanted 92", "got {count}"), "90");
  EXPECT_EQ(count("found 50\nfound   92\n", "found {count}"), "92");
  EXPECT_EQ(count(" 8   92\n18   666090624\n", "{n} {count}"), "92");
  EXPECT_EQ(count("8,92,125", "{n},{count},"), "92");
  EXPECT_EQ(count("92,125", "{count},"), "92");
  EXPECT_EQ(count("8 92 125", "{n} {count}"), "92");
  EXPECT_EQ(count("got 92,000", "got {count}"), "92000");
  EXPECT_FALSE(count("got 92.5", "got {count}"));
}

}  // namespace
}  // namespace nqueens::bench
