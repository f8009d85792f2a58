#pragma once

#include "fedq/episodic/server.hpp"

namespace fedq {

/// FedQ with either bonus or a variant, and UCB as its case of one agent. It is the reference, made fast.
template <Scalar Number>
class FedQ final : public Learner<Number> {
 public:
  FedQ(const EpisodicMdp& mdp, const Parameters& parameters);

  Broadcast broadcast() override;
  void learn(const Counts& counts) override;
  /// With an observed reward for each entry of `counts`. Case 2 takes the mean of the round's.
  void learn_from_rewards(const Counts& counts, const std::vector<std::vector<Number>>& rewards);

  [[nodiscard]] const Number& q(int triple) const override { return server.entries()[triple].q; }
  [[nodiscard]] const Number& v(int cell) const override { return server.values()[cell]; }
  [[nodiscard]] Count numbers_sent() const override { return numbers_per_round_; }
  [[nodiscard]] std::optional<Number> bonus(int triple) const override { return server.entries()[triple].bonus; }
  [[nodiscard]] std::optional<Number> variance(int triple) const override;

  Broadcast follow(const Policy& policy) override;
  void adopt_q(int cell, std::span<const Number> row) override { server.overwrite_q(cell, row); }
  void adopt_v(int cell, const Number& value) override { server.overwrite_v(cell, value); }

  [[nodiscard]] std::unique_ptr<Learner<Number>> clone() const override { return std::make_unique<FedQ>(*this); }
  [[nodiscard]] bool is_same_as(const Learner<Number>& other) const override;

  Server<Number> server;

 private:
  void absorb_pooled(const Counts& counts);

  std::shared_ptr<const Tables<Number>> rewards_;
  Agent<Number> agent_;
  Count numbers_per_round_;
  std::vector<CellReport<Number>> totals_;  // scratch of absorb_pooled
  Moves case_1_moves_;                      // likewise
};

/// With the tuning under which optimism is proved.
AlgorithmEntry fedq_entry(std::string_view name, Properties properties);

}  // namespace fedq
