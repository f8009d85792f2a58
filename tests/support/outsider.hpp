#pragma once

#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>

#include "faults.hpp"
#include "fedq/oracle/verification.hpp"

/// Someone else's implementations, honest or faulty, which play their own episodes and write their own traces.
namespace fedq::test {

using Json = nlohmann::json;
using Lines = std::vector<Json>;

std::string text_of(const Lines& lines);
Lines lines_of(const std::string& text);
/// The numbers of a table, in order.
std::vector<double> flat(const Json& table);

struct Outsider {
  std::string model = "random:H=2,S=2,A=2,seed=1";
  std::string algorithm = "fedq-hoeffding";
  int agents = 3;
  double c = 0.125;
  double iota = 1;
  int rounds = 120;
  Count most_episodes = 800;  // of the first agent, since rounds grow geometrically
  std::uint64_t seed = 0;
  Fault fault = Fault::none;

  // Freedoms that the paper or the format leaves.
  bool random_ties = false;
  bool uneven = false;
  bool adversarial_starts = false;
  bool early_last_round = false;
  bool counts = false;
  bool last_state = true;
  bool last_row = false;
  bool logs_v = true;
  int q_every = 1;

  std::string slip;  // an id on the oracle's list, in place of `fault`

  [[nodiscard]] Lines trace() const;
};

/// The policy and the episodes of a line, each with H + 1 states.
std::pair<Policy, Episodes> samples_of(const Json& line, int horizon);

/// The first round, and the rule, in which a trace with episodes is not what the reference with `fault` does.
std::optional<std::pair<Count, oracle::Rule>> first_difference(const Lines& trace, Fault fault);

enum class RobustFault : std::uint8_t {
  none,
  plain_mean,
  no_buckets,
  bucket_above_median,
  alpha_swapped,
  no_relaxation,
  no_discount,
  least_q,
  difference_sent,
  shared_stream,
  transposed,
  message_relaxed,
  table_after_epoch,
  nan_spreads,
};

struct RobustOutsider {
  int agents = 9;
  int buckets = 3;
  int byzantine = 1;
  Json attack = -1e4;
  int epochs = 8;
  std::uint64_t seed = 0;
  RobustFault fault = RobustFault::none;
  bool reshuffles = false;
  double middle = 0.5;  // where between two middle means its median lies
  bool logs_counts = true;

  [[nodiscard]] Lines trace() const;
};

std::optional<std::pair<Count, oracle::Rule>> first_difference(const Lines& trace, RobustFault fault);

}  // namespace fedq::test
