#include "fedq/trace/writer.hpp"

#include <fmt/compile.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "fedq/core/error.hpp"
#include "fedq/mdp/file.hpp"
#include "io/json_writer.hpp"

namespace fedq::trace {
namespace {

using json::append;

template <Ordered Number>
void append(std::string& out, const Message<Number>& message) {
  constexpr std::array spellings{"", R"("nan")", R"("inf")", R"("-inf")"};
  if (message.is_finite()) return append(out, message.value);
  out += spellings.at(static_cast<std::size_t>(message.kind));
}

void append_table(std::string& out, std::initializer_list<int> sizes,
                  const std::ranges::random_access_range auto& table) {
  if (std::ssize(table) < std::reduce(sizes.begin(), sizes.end(), 1, std::multiplies()))
    refuse("a table is too short for the model");
  json::append_table(out, sizes, [&](int i) { append(out, table[i]); });
}

/// Likewise, with null for an action that is not available.
void append_q(std::string& out, std::initializer_list<int> sizes, const Shape& shape,
              const std::ranges::random_access_range auto& q) {
  if (shape.has_every_action() || std::ssize(q) < shape.triples()) return append_table(out, sizes, q);
  json::append_table(out, sizes, [&](int i) { shape.has(i) ? append(out, q[i]) : void(out += "null"); });
}

/// A table of rows, each an object from next state to count.
void append_counts(std::string& out, std::initializer_list<int> sizes, int states, Moves moves) {
  sort_and_merge(moves);
  auto move = moves.begin();
  json::append_table(out, sizes, [&](int from) {
    out += '{';
    for (; move != moves.end() && move->from == from; ++move) {
      fmt::format_to(std::back_inserter(out), FMT_COMPILE("{}\"{}\":{}"), out.back() == '{' ? "" : ",",
                     move->to % states, move->count);
    }
    out += '}';
  });
}

void append_declared(std::string& out, const Declared& declared, const Shape& shape) {
  const auto append_start = [&](std::string_view key, const std::vector<Rational>& table, bool has_actions) {
    if (table.empty()) return;
    const int by_step = static_cast<int>(table.size()) / shape.horizon;
    out += fmt::format(R"(,"{}":)", key);
    if (by_step == 1) return append_table(out, {shape.horizon}, table);
    if (!has_actions) return append_table(out, {shape.horizon, by_step}, table);
    append_table(out, {shape.horizon, by_step / shape.actions, shape.actions}, table);
  };
  append_start("q0", declared.q0, true);
  append_start("v0", declared.v0, false);
  if (!declared.bonus.empty())
    out += fmt::format(R"(,"{}":{})", declared.bonus_key(), nlohmann::json(declared.bonus).dump());
}

void append_buckets(std::string& out, const Buckets& buckets, const std::vector<Buckets>& by_pair, const Shape& shape) {
  out += R"(,"buckets":)";
  if (by_pair.empty()) return void(out += nlohmann::json(buckets).dump());
  json::append_table(out, std::array{shape.states, shape.actions},
                     [&](int pair) { out += nlohmann::json(by_pair.at(pair)).dump(); });
}

}  // namespace

bool lists_episodes(const Counts& counts, const Shape& shape) {
  return std::ranges::all_of(counts, [&](const Moves& moves) {
    int expected = shape.cells();
    return std::ranges::all_of(moves, [&](const Move& move) {
      const int arrived = std::exchange(expected, move.to);
      return move.count == 1 && (arrived == shape.cells() ? move.from < shape.states : move.from == arrived);
    });
  });
}

std::string to_line(const Header& header) {
  std::string out = fmt::format(R"({{"format":"fedq-trace/1","algorithm":{},"agents":{})",
                                nlohmann::json(header.algorithm).dump(), header.agents);
  if (header.rounds) out += fmt::format(R"(,"rounds":{})", *header.rounds);
  if (header.is_episodic()) {
    if (header.c) out += fmt::format(R"(,"c":"{}")", to_text(*header.c));
    if (header.iota) out += fmt::format(R"(,"iota":"{}")", to_text(*header.iota));
    for (const auto& [key, value] : header.own)
      out += fmt::format(",{}:{}", nlohmann::json(key).dump(), nlohmann::json(value_text(value)).dump());
    if (header.delta) out += fmt::format(R"(,"delta":"{}")", to_text(*header.delta));
    if (header.t0) out += fmt::format(R"(,"t0":{})", *header.t0);
    append_declared(out, header.declared, tables_of(header.mdp).shape);
  } else {
    if (!header.aggregator.empty()) out += R"(,"aggregator":)" + nlohmann::json(header.aggregator).dump();
    out += fmt::format(R"(,"alpha":"{}")", to_text(header.alpha));
    append_buckets(out, header.buckets, header.pair_buckets, tables_of(header.mdp).shape);
    out += R"(,"q0":)";
    append_table(out, {tables_of(header.mdp).shape.states, tables_of(header.mdp).shape.actions}, header.q0);
  }
  return out + fmt::format(",\"mdp\":{}}}\n", to_json(header.mdp));
}

template <Ordered Number>
std::string to_line(const Shape& shape, const Epoch<Number>& epoch) {
  const auto agents = static_cast<int>(epoch.counts.size());
  const auto has_all_agents = [&](const auto& messages) { return std::ssize(messages) == agents; };
  if (std::ssize(epoch.messages) != shape.pairs() || !std::ranges::all_of(epoch.messages, has_all_agents))
    refuse("an epoch needs a message for each pair and agent");
  std::string out = R"({"messages":)";
  json::append_table(out, std::array{agents, shape.states, shape.actions}, [&](int i) {
    shape.has(i) ? append(out, epoch.messages[i % shape.pairs()][i / shape.pairs()]) : void(out += "null");
  });
  out += R"(,"counts":)";
  json::append_table(out, std::array{agents}, [&](int agent) {
    if (const auto& moves = epoch.counts[agent]) {
      append_counts(out, {shape.states, shape.actions}, shape.states, *moves);
    } else {
      out += "null";
    }
  });
  out += R"(,"q":)";
  append_q(out, {shape.states, shape.actions}, shape, epoch.q);
  if (!epoch.buckets.empty()) append_buckets(out, epoch.buckets, epoch.pair_buckets, shape);
  return out + "}\n";
}

Moves with_last_moves(const Kernel& kernel, const Policy& policy, const Moves& moves, Random& random) {
  const Shape& shape = kernel.model().shape;
  Moves complete;
  for (const Move& move : moves) {
    if (move.to < shape.cells()) {
      complete.push_back(move);
    } else {
      kernel.draw_many(kernel.row(shape.triple(move.from, policy[move.from])), move.count, random,
                       [&](int state, Count count) { complete.emplace_back(move.from, move.to + state, count); });
    }
  }
  return complete;
}

void RoundWriter::append_samples(std::string& out, const Policy& policy, const Counts& counts) {
  const Shape shape = kernel_->model().shape;
  const bool in_order = form_ == SampleForm::episodes;
  if (in_order && !lists_episodes(counts, shape)) refuse("the moves of this round do not list its episodes");
  out += in_order ? R"(,"episodes":)" : R"(,"counts":)";
  json::append_table(out, std::array{static_cast<int>(counts.size())}, [&](int agent) {
    const Moves& moves = counts[agent];
    if (in_order) {
      json::append_table(out, std::array{static_cast<int>(moves.size()) / shape.horizon, shape.horizon},
                         [&](int i) { append(out, moves[i].from % shape.states); });
      return;
    }
    append_counts(out, {shape.horizon, shape.states}, shape.states, with_last_moves(*kernel_, policy, moves, random_));
  });
}

template <Ordered Number>
std::string RoundWriter::to_line(const Policy& policy, const Counts& counts, std::span<const Number> q,
                                 std::span<const Number> v) {
  const Shape shape = kernel_->model().shape;
  validate(policy, shape);
  std::string out = R"({"policy":)";
  append_table(out, {shape.horizon, shape.states}, policy);
  append_samples(out, policy, counts);
  out += R"(,"q":)";
  append_q(out, {shape.horizon, shape.states, shape.actions}, shape, q);
  out += R"(,"v":)";
  append_table(out, {shape.horizon, shape.states}, v);
  return out + "}\n";
}

template std::string to_line(const Shape&, const Epoch<double>&);
template std::string to_line(const Shape&, const Epoch<Rational>&);
template std::string RoundWriter::to_line(const Policy&, const Counts&, std::span<const double>,
                                          std::span<const double>);
template std::string RoundWriter::to_line(const Policy&, const Counts&, std::span<const Rational>,
                                          std::span<const Rational>);

}  // namespace fedq::trace
