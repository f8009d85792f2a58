#pragma once

#include <array>
#include <limits>
#include <string_view>
#include <vector>

#include "fedq/core/limits.hpp"

/// The settings that every front end takes.
namespace fedq::request {

struct Setting {
  std::string_view name;
  std::string_view value;  // its placeholder in the help; empty for a flag
  std::string_view help;
  bool repeats = false;
};
using Group = std::initializer_list<Setting>;

// The type of a setting says how `Settings::get` reads it.
struct Flag : Setting {};
struct Text : Setting {};
struct Fraction : Setting {};
template <std::integral Integer>
struct Whole : Setting {
  Integer least;
  Integer most;
};
struct List : Setting {
  int least;
  int most;
};
template <std::size_t Size>
struct Choice : Setting {
  std::array<std::string_view, Size> choices;
};

namespace setting {
inline constexpr Flag json{{"json", "", "Print JSON"}};
inline constexpr Text junit{{"junit", "FILE", "Write JUnit XML"}};
inline constexpr Text report{{"report", "DIR", "Write DIR/index.html"}};
inline constexpr Whole<Count> seed{
    {"seed", "N", "Seed of all randomness (default 0)"}, 0, std::numeric_limits<Count>::max()};
inline constexpr Whole<int> jobs{
    {"jobs", "N", "Threads (default: all cores); the result does not depend on it"}, 1, limits::jobs};
inline constexpr Text shard{{"shard", "K/N", "Do part K of N, from 1, and print it for `fedq merge`"}};
inline constexpr Whole<int> horizon{{"horizon", "H", "Make the model episodic, with H steps"}, 1, limits::horizon};
inline constexpr Fraction discount{{"discount", "G", "Make the model discounted"}};
inline constexpr List initial{
    {"initial", "STATES", "Start evenly in these states: 3, 0,4,8 or uniform"}, 0, limits::triples};
inline constexpr Flag rescale_rewards{{"rescale_rewards", "", "Map the rewards onto [0, 1]"}};
inline constexpr Text algorithm{{"algorithm", "NAME",
                                 "fedq-hoeffding (default), fedq-bernstein, ucb-hoeffding, ucb-bernstein, "
                                 "fedq-advantage, byzan-ucbvi, fed-ucbvi or robust-fed-q"}};
inline constexpr Whole<int> agents{{"agents", "M", "Number of agents"}, 1, limits::agents};
inline constexpr Whole<Count> episodes{
    {"episodes", "N", "Episodes per agent; the last round is completed"}, 1, limits::episodes};
inline constexpr Fraction c{{"c", "X", "Bonus constant, c' for Bernstein (default: the proved one)"}};
inline constexpr Fraction iota{{"iota", "X", "Logarithmic factor (default: ln(2 S A H T1 / delta))"}};
inline constexpr Fraction n0{{"n0", "N", "FedQ-Advantage: visits at which Vref is set (default: the proved one)"}};
inline constexpr Fraction alpha{
    {"alpha", "X", "Byzan-UCBVI: assumed share of Byzantine agents (default: the true one)"}};
inline constexpr Fraction delta{{"delta", "X", "Failure probability (default 0.01)"}};
inline constexpr Choice<2> numbers{{"numbers", "KIND", "double (default) or exact"}, {"double", "exact"}};
inline constexpr Choice<3> sampler{{"sampler", "NAME", "leap (default), step or exhaustive"},
                                   {"leap", "step", "exhaustive"}};
inline constexpr Whole<Count> paths{{"paths", "N", "Number of sample paths"}, 1, limits::paths};
inline constexpr Whole<Count> path{{"path", "I", "Only path I, from 0"}, 0, limits::paths};
inline constexpr Whole<Count> samples{
    {"samples", "T", "Robust Fed-Q: samples per agent and pair"}, 1, limits::episodes};
inline constexpr Whole<int> byzantine{
    {"byzantine", "B", "Robust Fed-Q and Byzan-UCBVI: number of Byzantine agents"}, 0, limits::agents};
inline constexpr Text attack{{"attack", "NAME",
                              "Robust Fed-Q: worst (default), huge, flip, nan, edge, steer or none. "
                              "Byzan-UCBVI: edge (default), huge, flip, sink, spam or none"}};
inline constexpr Fraction attack_size{
    {"attack_size", "X", "Robust Fed-Q: what `huge` sends, and where `steer` puts the mean (default 1e9)"}};
inline constexpr Whole<int> buckets{
    {"buckets", "P", "Robust Fed-Q: number of buckets (default: the one of least bound)"}, 0, limits::agents};
inline constexpr Fraction c1{{"c1", "X", "Robust Fed-Q: constant in the number of epochs (default 1)"}};
inline constexpr Choice<2> aggregator{{"aggregator", "NAME", "Robust Fed-Q: median-of-means (default) or mean"},
                                      {"median-of-means", "mean"}};
inline constexpr Flag allow_long{{"allow_long", "", "Go ahead with a run that would take an hour or more"}};
inline constexpr Fraction timeout{{"timeout", "SECONDS", "How long a program may take to answer (default 30)"}};
inline constexpr Text mdp{{"mdp", "MDP", "Judge on this model, and not on the built-in cases"}};
inline constexpr Text trace{{"trace", "FILE...", "Judge on these traces' own tables", true}};
inline constexpr Fraction tolerance{{"tolerance", "X", "How far a trace's tables are trusted (default 1e-9)"}};
inline constexpr Choice<2> effort{{"effort", "LEVEL", "quick (default) or full"}, {"quick", "full"}};
inline constexpr Flag search{{"search", "", "Also climb toward each claim's greatest ratio"}};
inline constexpr Text case_name{{"case", "NAME", "Only this built-in case"}};
inline constexpr Text at{{"at", "POINT", "Only this point of an arithmetic claim, such as H=1,t=3,k=16"}};
inline constexpr Flag waive{{"waive", "", "Judge claims outside their hypotheses on the learner"}};
inline constexpr Flag strict{{"strict", "", "Also fail on vacuous and undecided claims"}};
inline constexpr Flag verify_strict{{"strict", "", "Also fail if the trace is blind to a known slip"}};
inline constexpr Text expect{
    {"expect", "FILE", "Fail only if a verdict is worse than in this earlier JSON, or missing"}};
inline constexpr Text save{
    {"save", "DIR", "Write each claim's counterexample, or else its worst case, as files to recheck it"}};
inline constexpr Flag markdown{{"markdown", "", "Print a Markdown table"}};
inline constexpr Text trace_out{{"trace", "FILE", "Write the path as a trace; - is standard output"}};
inline constexpr Text csv{{"csv", "FILE", "Write a row for each round; - is standard output"}};
inline constexpr Text over{{"over", "NAME=V1,V2,...",
                            "A parameter of the family, or agents, episodes, samples, byzantine, discount or horizon"}};
inline constexpr Text algorithms{
    {"algorithm", "A,B,...", "Learners to compare, named as in simulate (default fedq-hoeffding)"}};
inline constexpr Whole<Count> sweep_paths{{"paths", "N", "Paths at each value (default 10)"}, 1, limits::paths};
inline constexpr Text sweep_csv{{"csv", "FILE", "Write a row for each algorithm and value; - is standard output"}};
inline constexpr Text sweep_report{{"report", "DIR", "Write DIR/index.html, and the figure as SVG and PDF"}};
inline constexpr Choice<2> starts{{"starts", "KIND", "random (default) or adversarial"}, {"random", "adversarial"}};
inline constexpr List speeds{{"speeds", "LIST", "Episodes that each agent plays in its turn, such as 1,3,2"}, 1, 1000};
inline constexpr Whole<Count> max_rounds{{"max_rounds", "K", "Stop a path after K rounds"}, 1, limits::steps};
inline constexpr Text driven_algorithm{{"algorithm", "NAME", "What the learner is meant to be, named as in simulate"}};
inline constexpr Choice<2> mode{{"mode", "MODE", "serve (default): it is handed counts; play: it samples for itself"},
                                {"serve", "play"}};
inline constexpr Whole<Count> max_visits{
    {"max_visits", "N", "Most visits to any step, state and action (default 1e5)"}, 100, limits::episodes};
inline constexpr Text save_failure{{"save", "DIR", "Where to save a failing run (default: the current folder)"}};
inline constexpr Fraction verify_tolerance{{"tolerance", "X", "Times max(1, |value|) (default 1e-9)"}};
inline constexpr Whole<int> figure_paths{{"paths", "N", "Paths behind each curve (default 10)"}, 1, 1000};
inline constexpr Text figure{{"figure", "NAME", "Only this figure, and no verdicts"}};

inline constexpr Group of_models{horizon, discount, initial, rescale_rewards};
inline constexpr Group of_episodic_runs{episodes, c, iota, n0, alpha, sampler, starts, speeds, max_rounds};
inline constexpr Group of_robust_runs{samples, byzantine, attack, attack_size, buckets, c1, aggregator};
inline constexpr Group of_all_runs{algorithm, agents, delta, numbers, paths, path};
}  // namespace setting

/// Those that a command takes, in the order of its help.
std::vector<Setting> settings_of(std::string_view command);

}  // namespace fedq::request
