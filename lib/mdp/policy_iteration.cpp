#include <algorithm>
#include <future>
#include <thread>

#include "backup.hpp"
#include "fedq/core/error.hpp"
#include "fedq/core/progress.hpp"
#include "fedq/mdp/evaluate.hpp"

// FLINT defines `ulong` and `slong` as macros, so it comes last.
#include <flint/fmpq.h>
#include <flint/fmpq_mat.h>

namespace fedq {
namespace {

class Matrix {
 public:
  Matrix(int rows, int columns) { fmpq_mat_init(&entries_, rows, columns); }
  Matrix(const Matrix&) = delete;
  Matrix& operator=(const Matrix&) = delete;
  ~Matrix() { fmpq_mat_clear(&entries_); }

  fmpq_mat_struct* get() { return &entries_; }
  void set(int row, int column, const Rational& x) {
    fmpq_set_mpq(fmpq_mat_entry(get(), row, column), x.backend().data());
  }

 private:
  fmpq_mat_struct entries_{};
};

/// The process that a policy makes of a model.
struct Chain {
  Rational discount;
  std::vector<Rational> rewards;
  std::vector<Law<Rational>> moves;
};

/// Solves (I - gamma P_pi) V = r_pi.
std::vector<Rational> chain_values(const Chain& chain) {
  const auto states = static_cast<int>(chain.rewards.size());
  Matrix system(states, states);
  Matrix rewards(states, 1);
  Matrix unknown(states, 1);
  fmpq_mat_one(system.get());
  for (int state = 0; state < states; ++state) {
    rewards.set(state, 0, chain.rewards[state]);
    for (const auto& [next, probability] : chain.moves[state]) {
      system.set(state, next, (next == state ? 1 : 0) - chain.discount * probability);
    }
  }
  fmpq_mat_solve(unknown.get(), system.get(), rewards.get());  // never singular, as gamma < 1
  std::vector<Rational> values(states);
  for (int state = 0; state < states; ++state) {
    fmpq_get_mpq(values[state].backend().data(), fmpq_mat_entry(unknown.get(), state, 0));
  }
  return values;
}

/// FLINT cannot be stopped, so a large system gets a thread and data of its own. Cancelling leaves it to run out.
std::vector<Rational> discounted_values(const DiscountedMdp& mdp, const Policy& policy) {
  constexpr int many_states = 64;
  Chain chain{mdp.discount};
  for (int state = 0; state < mdp.shape.states; ++state) {
    throw_if_cancelled();
    chain.rewards.push_back(mdp.reward(mdp.shape.triple(state, policy[state])));
    chain.moves.push_back(mdp.next(mdp.shape.triple(state, policy[state])));
  }
  if (mdp.shape.states < many_states) return chain_values(chain);
  std::packaged_task<std::vector<Rational>()> task([own = std::move(chain)] {
    std::vector<Rational> values = chain_values(own);
    flint_cleanup();  // this thread's caches
    return values;
  });
  auto values = task.get_future();
  std::thread(std::move(task)).detach();
  while (values.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) throw_if_cancelled();
  return values.get();
}

/// Value iteration in doubles. It only saves exact iterations: the result does not depend on it.
Policy first_guess(const DiscountedMdp& mdp) {
  constexpr int most_sweeps = 2000;
  const Tables<double> rough = convert<double>(mdp, [](const Rational& x) {
    throw_if_cancelled();
    return from_rational<double>(x);
  });
  const double discount = to_double(mdp.discount);
  std::vector<double> values(mdp.shape.states);
  std::vector<double> q(mdp.shape.actions);
  Policy policy(mdp.shape.states);
  bool moved = true;
  for (int sweep = 0; sweep < most_sweeps && std::exchange(moved, false); ++sweep) {
    throw_if_cancelled();
    for (int state = 0; state < mdp.shape.states; ++state) {
      for (int action = 0; action < mdp.shape.actions; ++action) {
        const int pair = mdp.shape.triple(state, action);
        q[action] = rough.reward(pair) + discount * expectation(rough.next(pair), values);
      }
      policy[state] = static_cast<int>(std::ranges::max_element(q) - q.begin());
      moved |= std::exchange(values[state], q[policy[state]]) != q[policy[state]];
    }
  }
  return policy;
}

}  // namespace

Solution solve(const DiscountedMdp& mdp) { return policy_iteration(mdp, {}); }

Solution policy_iteration(const DiscountedMdp& mdp, const Progress& progress) {
  validate(mdp, StartLaw::optional);
  if (mdp.shape.states > limits::discounted_states) {
    refuse("{} states are past the limit of {} for an exact discounted solution", mdp.shape.states,
           limits::discounted_states);
  }
  const Backup backup(mdp);
  Solution solution = backup.blank(1);
  solution.policy = first_guess(mdp);
  std::vector<Rational> values;
  // The first guess is nearly always optimal, so one more iteration is all that can be foreseen.
  for (Count done = 1; values != solution.v; ++done) {
    if (progress) progress(done, done + 1);
    values = discounted_values(mdp, solution.policy);
    std::vector<Rational> discounted = values;
    for (Rational& value : discounted) value *= mdp.discount;
    backup.apply(0, discounted, solution);
  }
  backup.summarise(solution);
  return solution;
}

}  // namespace fedq
