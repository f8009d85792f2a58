#include "latex.hpp"

#include <fmt/ranges.h>

#include "fedq/number/text.hpp"
#include "fedq/robust/server.hpp"
#include "markup.hpp"

namespace fedq::reports {
namespace {

using claims::Rows;

constexpr int rows_per_tabular = 20;  // a tabular cannot break across pages
constexpr int most_tabulated_rows = 200;
constexpr std::size_t most_listed_items = 24;  // in one cell

/// Any bytes, as text that LaTeX prints and does not run.
std::string tex(std::string_view text) {
  static const std::map<char, std::string_view> named{{'\\', "textbackslash"}, {'^', "textasciicircum"},
                                                      {'~', "textasciitilde"}, {'<', "textless"},
                                                      {'>', "textgreater"},    {'|', "textbar"}};
  std::string out;
  for (const char c : legible(text)) {
    if (named.contains(c)) {
      out += fmt::format("\\{}{{}}", named.at(c));
    } else {
      if (std::string_view("{}$&#_%").find(c) != std::string_view::npos) out += '\\';
      out += c == '\n' ? ' ' : c;
    }
  }
  return out;
}

/// A short fraction as it is, and anything else to 7 digits.
std::string tex_number(const Real& x) {
  if (!is_finite(x)) return "--";
  const bool is_short = x.is_exact() && to_text(x.upper()).size() <= 11;
  const std::string text = is_short ? to_text(x.upper()) : fmt::format("{:.7g}", to_double(x));
  return text.starts_with('-') ? "$-$" + text.substr(1) : text;
}

std::string listed(std::vector<std::string> items) {
  if (const std::size_t all = items.size(); all > most_listed_items) {
    items.resize(most_listed_items);
    items.push_back(fmt::format("and {} more", all - most_listed_items));
  }
  return fmt::format("{}", fmt::join(items, "; "));
}

/// The cells are LaTeX already.
std::string tabulars(std::string_view columns, const Rows& rows) {
  const auto line = [](const auto& row) { return fmt::format("{{}}{} \\\\\n", fmt::join(row, " & ")); };
  std::string out;
  for (std::size_t first = 1; first < rows.size(); first += rows_per_tabular) {
    out += fmt::format(
        "\\begin{{center}}\\scriptsize\\setlength{{\\tabcolsep}}{{3pt}}\n\\begin{{tabular}}{{{}}}\n\\hline\n{}"
        "\\hline\n",
        columns, line(rows.front()));
    for (std::size_t i = first; i < std::min(rows.size(), first + rows_per_tabular); ++i) out += line(rows[i]);
    out += "\\hline\n\\end{tabular}\n\\end{center}\n";
  }
  return out + '\n';
}

std::string tex_law(const Law<Rational>& law) {
  std::vector<std::string> items;
  for (const auto& [state, probability] : law) items.push_back(fmt::format("{}: {}", state, to_text(probability)));
  return listed(items);
}

std::string model_tables(const Tables<Rational>& mdp, const Solution& solution, bool has_steps) {
  Rows rows{{"$h$", "$s$", "$a$", "reward", "next state: probability", "$Q^*$"}};
  const int shown = std::min(mdp.shape.triples(), most_tabulated_rows);
  for (int triple = 0; triple < shown; ++triple) {
    if (!mdp.shape.has(triple)) continue;
    const Place at = mdp.shape.place_of_triple(triple);
    rows.push_back({std::to_string(at.step), std::to_string(at.state), std::to_string(at.action),
                    to_text(mdp.reward(triple)),
                    has_steps && at.step + 1 == mdp.shape.horizon ? "--" : tex_law(mdp.next(triple)),
                    tex_number(solution.q[triple])});
  }
  if (!has_steps) {
    for (auto& row : rows) row.erase(row.begin());
  }
  return fmt::format(
      "The model{}. Steps, states, actions and agents count from 0, and rounds from 1. Decimals are rounded to 7 "
      "digits.\n{}",
      shown < mdp.shape.triples() ? fmt::format(", in its first {} rows of {}", shown, mdp.shape.triples()) : "",
      tabulars(has_steps ? "rrrrp{5cm}r" : "rrrp{5cm}r", rows));
}

/// Says so if only the last rows of a run are shown.
std::string omission(Count rows) {
  return rows <= most_tabulated_rows ? ""
                                     : fmt::format(" Only the last {} of {} rows are shown; the trace has them all.",
                                                   most_tabulated_rows, rows);
}

std::string run_tables(const claims::Path& path, Count rounds) {
  const claims::Facts& facts = *path.facts;
  const Parameters& p = facts.parameters;
  Rows rows{{"round", "$h$", "$s$", "$a$", "$N$", "agent: visits $\\to s'$ ($V(s')$)", "$Q$ before", "bonus",
             "$Q$ after", "$Q^*$"}};
  const int blocks = path.rounds[rounds - 1].end_block;
  for (const claims::Block& block : std::span(path.blocks).first(blocks).last(std::min(blocks, most_tabulated_rows))) {
    std::vector<std::string> moves;
    for (const claims::Visits& visits : path.visits_of(block)) {
      moves.push_back(fmt::format("{}: {}", visits.agent, visits.count));
      if (block.step + 1 < p.shape.horizon)
        moves.back() +=
            fmt::format(" $\\to$ {} ({})", visits.next_cell % p.shape.states, tex_number(visits.next_value));
    }
    rows.push_back({std::to_string(block.round), std::to_string(block.step), std::to_string(block.state),
                    std::to_string(block.action), std::to_string(block.before), listed(moves),
                    tex_number(block.q_before), tex_number(block.bonus), tex_number(block.q_after),
                    tex_number(facts.q_star[block.triple])});
  }
  const std::string update =
      !facts.learner.paper_rate
          ? ""
          : fmt::format(
                R"( $Q$ starts at $H$. Visit number $t$ sets $Q \leftarrow (1 - \eta_t) Q + \eta_t (r + V(s') + b_t)$ with $\eta_t = (H + 1) / (H + t)$, )"
                R"(in the order of agents, or from $N = {}$ on with the round's mean of $V(s')$. The bonus is the part of $Q$ that the $b_t$ make up.)",
                p.i0());
  std::string tuning;
  for (const auto& [name, value] : p.tuning()) {
    tuning += name == "c" || name == "iota" ? fmt::format("${} = {}$, ", name == "c" ? "c" : R"(\iota)", value)
                                            : tex(fmt::format("{} = {}, ", name, value));
  }
  return model_tables(facts.mdp, *facts.solution, true) +
         fmt::format(R"(The run, of {} with $H = {}$, $M = {}$, {}$\delta = {}$ and $T_0 = {}$. )"
                     "The first state has the law {}. $N$ counts the visits before the round.{}{}\n{}",
                     tex(p.algorithm->name), p.shape.horizon, p.agents, tuning, to_text(p.delta), p.t0,
                     tex_law(facts.mdp.initial), update, omission(blocks), tabulars("rrrrrp{3.4cm}rrrr", rows));
}

/// Each agent's message and samples, or where they were not kept the range of the honest messages.
std::string messages_at(const claims::RobustEpoch& epoch, int pair) {
  if (!epoch.detail) {
    return epoch.least_honest.empty() ? ""
                                      : fmt::format("honest from {} to {}", tex_number(epoch.least_honest[pair]),
                                                    tex_number(epoch.most_honest[pair]));
  }
  std::vector<std::string> items;
  for (int agent = 0; const auto& message : epoch.detail->messages[pair]) {
    items.push_back(message.is_finite() ? tex_number(message.value) : "not finite");
    const auto& counts = epoch.detail->counts[agent++];
    if (!counts) continue;
    std::vector<std::string> samples;
    for (const Move& move : std::ranges::equal_range(*counts, pair, {}, &Move::from))
      samples.push_back(fmt::format("{}:~{}", move.to, move.count));
    items.back() += fmt::format(" ({})", fmt::join(samples, ", "));
  }
  return listed(items);
}

std::string run_tables(const claims::RobustPath& path, Count epochs) {
  const claims::RobustFacts& facts = *path.facts;
  const robust::Parameters& p = facts.parameters;
  Rows rows{{"epoch", "$s$", "$a$", "$Q$ before", "messages by agent (next state: samples)", "aggregate $d$",
             "$Q$ after", "$Q^*$"}};
  const Count all = epochs * p.shape.pairs();
  for (Count row = std::max<Count>(0, all - most_tabulated_rows); row < all; ++row) {
    const claims::RobustEpoch& epoch = path.epochs[row / p.shape.pairs()];
    const auto pair = static_cast<int>(row % p.shape.pairs());
    if (!p.shape.has(pair)) continue;
    rows.push_back({std::to_string(epoch.round), std::to_string(pair / p.shape.actions),
                    std::to_string(pair % p.shape.actions), tex_number(epoch.q_before[pair]), messages_at(epoch, pair),
                    tex_number(epoch.aggregate[pair]), tex_number(epoch.q_after[pair]),
                    tex_number(facts.q_star[pair])});
  }
  const std::string made_here =
      !facts.simulated ? ""
                       : fmt::format(" The agents below {} are Byzantine, the buckets are {}, and $T = {}$.",
                                     p.byzantine, robust::deal_buckets(p.agents, p.buckets), p.samples);
  return model_tables(facts.mdp, *facts.solution, false) +
         fmt::format(
             R"(The run, with $\gamma = {}$, $\alpha = {}$ and $M = {}$.{} An honest agent sends $r + \gamma$ times its samples' )"
             R"(mean of $\max_a Q(s', a)$, $d$ is the median of the buckets' means, and $Q \leftarrow (1 - \alpha) Q + \alpha d$.)"
             "{}\n{}",
             to_text(p.discount), to_text(p.alpha), p.agents, made_here, omission(all),
             tabulars("rrrrp{4.4cm}rrr", rows));
}

/// The point, if there is one, and the sides of the comparison that fails.
std::string comparison_table(const claims::Claim& claim, const claims::Witness& witness) {
  Rows rows{{"quantity", "value"}};
  for (std::size_t i = 0; witness.point && i < witness.point->size(); ++i)
    rows.push_back({tex(claim.on_points()->ranges[i].name), tex_number((*witness.point)[i])});
  if (witness.failure && witness.failure->values) {
    const auto& [left, right] = witness.failure->sides;
    rows.push_back({left.empty() ? "the left side" : tex(left), tex_number(witness.failure->values->first)});
    rows.push_back({right.empty() ? "the right side" : tex(right), tex_number(witness.failure->values->second)});
  }
  return tabulars("lr", rows);
}

}  // namespace

std::string to_latex(const claims::Claim& claim, const claims::Witness& witness,
                     const std::optional<claims::FailingRun>& run) {
  std::string out = fmt::format("\\paragraph{{A counterexample to {}.}}\n{}: {}\n\n", tex(claim.id), tex(claim.source),
                                tex(claim.statement));
  if (run && run->rounds > 0) {
    const claims::CommonPath& path = *run->path;
    if (path.run_kind() == claims::Path::kind) out += run_tables(static_cast<const claims::Path&>(path), run->rounds);
    if (path.run_kind() == claims::RobustPath::kind)
      out += run_tables(static_cast<const claims::RobustPath&>(path), run->rounds);
  } else if (const auto* on = witness.on ? witness.on->get<claims::Case>() : nullptr) {
    out += model_tables(on->mdp, solve(on->mdp), true) + fmt::format("The learner: {}.\n\n", tex(witness.settings));
  }
  out += fmt::format("What fails: {}.\n", tex(witness.what));
  if (!witness.rate.empty())
    out += fmt::format("One path does not refute the claim, but this case {}.\n", tex(witness.rate));
  return out + comparison_table(claim, witness);
}

}  // namespace fedq::reports
