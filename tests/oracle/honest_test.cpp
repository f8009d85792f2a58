#include "verified.hpp"

namespace fedq::test {
namespace {

TEST(Oracle, RaisesNoAlarmOnAThousandHonestTraces) {
  const std::array<std::string, 7> models{"random:H=2,S=2,A=2,seed=1",
                                          "random:H=3,S=3,A=2,seed=2",
                                          "random:H=1,S=2,A=3",
                                          "riverswim:H=3,S=3",
                                          "grid:H=3,N=2,slip=0",
                                          "grid:H=2,N=2",
                                          lottery};
  oracle::Verification total;
  for (int i = 0; i < 900; ++i) {
    const auto bit = [mixed = i * 2654435761U](int n) { return (mixed >> (20 + n) & 1) == 1; };
    const bool ucb = i % 10 == 0;
    const Outsider honest{.model = models.at(i % 7),
                          .algorithm = std::string(ucb ? "ucb" : "fedq") + (bit(0) ? "-hoeffding" : "-bernstein"),
                          .agents = ucb ? 1 : 1 + i % 3,
                          .c = bit(1) ? 2 : 0.25,
                          .iota = bit(2) ? 1 : 0.0078125,
                          .rounds = 40 + i % 2 * 20,
                          .most_episodes = 300,
                          .seed = static_cast<std::uint64_t>(i),
                          .random_ties = bit(3),
                          .uneven = bit(4),
                          .adversarial_starts = bit(5),
                          .early_last_round = bit(6),
                          .counts = bit(7),
                          .last_state = bit(8),
                          .last_row = bit(9),
                          .logs_v = bit(10),
                          .q_every = bit(11) ? 1 : 7};
    const oracle::Verification result = verify(honest.trace(), i % 50 == 1 ? q("1e-12") : oracle::default_tolerance());
    ASSERT_THAT(result, Conforms()) << i;
    total.case_2_updates += result.case_2_updates;
    total.variance_updates += result.variance_updates;
  }
  EXPECT_GT(total.case_2_updates, 1000);
  EXPECT_GT(total.variance_updates, 1000);
  for (int i = 0; i < 100; ++i) {
    const RobustOutsider honest{.buckets = 5 + i % 2,
                                .byzantine = i % 3,
                                .attack = Json{"nan", "inf", "-inf", 1.7e308, 0.5}[i % 5],
                                .epochs = 5,
                                .seed = static_cast<std::uint64_t>(i),
                                .reshuffles = i % 4 == 0,
                                .middle = i % 7 / 6.0};
    ASSERT_THAT(verify(honest.trace(), i % 10 == 2 ? q("1e-12") : oracle::default_tolerance()), Conforms()) << i;
  }
}

TEST(Vectors, VerifyAtAFineToleranceAndCoverEveryBranch) {
  oracle::Verification total;
  for (const bool robust : {false, true}) {
    for (const Lines& vector : vectors(robust)) {
      const oracle::Verification result = verify(vector, q("1e-18"));
      EXPECT_THAT(result, Conforms());
      EXPECT_FALSE(robust ? first_difference(vector, RobustFault::none) : first_difference(vector, Fault::none));
      total.rounds += result.rounds;
      total.case_2_updates += result.case_2_updates;
      total.variance_updates += result.variance_updates;
    }
  }
  EXPECT_GT(total.case_2_updates, 0);
  EXPECT_GT(total.variance_updates, 0);
}

}  // namespace
}  // namespace fedq::test
