"""Traces of learners as people write them: on real environments, with their own starts and bonuses, and with slips."""
import copy
import json
import math
import random
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

import jsonschema
import pytest

Lines = list[dict[str, Any]]
SCHEMA = json.loads((Path(__file__).parents[1] / "vectors/schemas/fedq-trace-1.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
H, S, A = 3, 3, 2
# State 2 ends an episode. From state 1, action 1 stays where it is whether it ends the episode or not.
TABLE = {0: {0: [(.5, 1, 0, False), (.25, 2, 1, True), (.25, 0, -3, False)], 1: [(.5, 0, 0, False), (.5, 1, 2, False)]},
         1: {0: [(.5, 0, 0, False), (.5, 2, 0, True)], 1: [(.5, 1, 0, False), (.5, 1, 1, True)]},
         2: {0: [(1, 2, 0, True)], 1: [(1, 2, 0, True)]}}
GYM = {"P": TABLE, "initial_state_distrib": [1, 0, 0], "horizon": H}
COINS = {"horizon": H, "rewards": [[.25, .5]] * S, "transitions": [[[.5, .5, 0]] * A] * S}


def from_table(rng: random.Random, s: int, a: int) -> tuple[int, float, bool]:
    return rng.choices(TABLE[s][a], [move[0] for move in TABLE[s][a]])[0][1:]


def paying(reward: Any) -> Any:
    return lambda rng, s, a: (rng.randrange(2), reward(rng, COINS["rewards"][s][a]), False)


exact, bernoulli = paying(lambda rng, r: r), paying(lambda rng, r: int(rng.random() < r))


def run(mdp: Any, step: Any, rounds: int = 150, agents: int = 2, q0: Any = lambda h: H, v0: Any = None,
        bonus: Any = None, slips: tuple[str, ...] = (), bernstein: bool = False, **keys: Any) -> Lines:
    rng, c, iota, unit = random.Random(1), 0.25, 1 / 1024, agents * H * (H + 1)
    Q = [[[q0(h)] * A for _ in range(S)] for h in range(H)]
    V = [[min(H, q0(h)) if v0 is None else v0] * S for h in range(H)] + [[0] * S]
    seen: Any = defaultdict(list)
    beta: Any = defaultdict(float)
    lines = [{"format": "fedq-trace/1", "algorithm": "fedq-bernstein" if bernstein else "fedq-hoeffding",
              "agents": agents, "c": c, "iota": iota, "mdp": mdp, **keys.get("declare", {})}]
    for _ in range(rounds):
        policy = [[row.index(max(row)) for row in Q[h]] for h in range(H)]
        episodes, rewards, samples = [[] for _ in range(agents)], [[] for _ in range(agents)], defaultdict(list)
        while all(sum(x[0] == m for x in xs) < max(1, len(seen[key]) // unit)
                  for key, xs in samples.items() for m in range(agents)):
            for m in range(agents):
                states, paid, ended = [0], [], False
                while len(paid) < H and not ended:
                    h, s = len(paid), states[-1]
                    s_next, r, ended = step(rng, s, policy[h][s])
                    value = 0 if ended and "after the end" not in slips else V[h + 1][s_next]
                    samples[h, s, policy[h][s]].append((m, r, value))
                    states.append(s_next)
                    paid.append(r)
                episodes[m].append(states)
                rewards[m].append(paid)
        for (h, s, a), xs in samples.items():
            past, targets = seen[h, s, a], [r + value for _, r, value in xs]
            kept = 1.0
            for target, x in zip(targets if len(past) < 2 * unit else [statistics.fmean(targets)] * len(xs), xs):
                past.append(x[2])
                t = len(past) + ("from 1" in slips)
                eta = (t - 1 if "swapped" in slips else H + 1) / (H + t)
                b = 0 if bernstein else bonus(t, h) if bonus else c * math.sqrt(H**3 * iota / t)
                Q[h][s][a] += eta * (target + b - Q[h][s][a])
                kept *= 1 - eta
            if bernstein:
                new = c / 2 * min(math.sqrt(H**3 * iota / t), math.sqrt(H * iota / t * (statistics.pvariance(past) + H))
                                  + iota * (math.sqrt(H**7 * S * A) + math.sqrt(agents * S * A * H**6)) / t)
                Q[h][s][a] += new - kept * beta[h, s, a]
                beta[h, s, a] = new
            V[h][s] = min(H, max(Q[h][s]))
        lines.append({"policy": policy, "episodes": episodes, "q": copy.deepcopy(Q), "v": copy.deepcopy(V)})
        if keys.get("logs_rewards", True):
            lines[-1]["rewards"] = rewards
    return lines


def fedq(lines: Lines, *words: str) -> subprocess.CompletedProcess[str]:
    text = "".join(json.dumps(line) + "\n" for line in lines)
    return subprocess.run(["fedq", *words], input=text, capture_output=True, text=True)


def verify(lines: Lines, *words: str) -> Any:
    for line in json.loads(json.dumps(lines[:2])):
        VALIDATOR.validate(line)
    done = fedq(lines, "verify", "-", "--json", *words)
    assert done.returncode < 2, done.stderr
    return json.loads(done.stdout)


def divergence(lines: Lines, rule: str) -> Any:
    return next(each for each in verify(lines)["divergences"] if each["rule"] == rule)


def refusal(lines: Lines, *words: str) -> str:
    done = fedq(lines, *(words or ("verify", "-")))
    assert done.returncode == 2, done.stdout
    return done.stderr


@pytest.mark.parametrize("bernstein", [False, True])
@pytest.mark.parametrize("mdp, step", [(GYM, from_table), (COINS, bernoulli)])
def test_observed_rewards_conform(mdp: Any, step: Any, bernstein: bool) -> None:
    lines = run(mdp, step, bernstein=bernstein)
    for tolerance in "1e-9", "1e-12":
        result = verify(lines, "--tolerance", tolerance)
        assert result["verdict"] == "conforms" and result["updates"]["case_2"] > 0 and not result["declared"]
        assert (result["updates"]["variance_branch"] > 0) == bernstein
        # No state was added for this learner, and only a table lets each reward be judged.
        assert ["only by their mean" in note for note in result["notes"]] == ([] if mdp is GYM else [True])


def test_rewards_are_judged_where_the_model_can() -> None:
    def clipped(rng: random.Random, s: int, a: int) -> tuple[int, float, bool]:
        s_next, r, ended = from_table(rng, s, a)
        return s_next, max(r, -1), ended

    assert "table lists" in divergence(run(GYM, clipped), "sampling")["equation"]
    assert "mean of the rewards" in divergence(run(COINS, paying(lambda rng, r: 1 - r)), "sampling")["quantity"]
    noisy = verify(run(COINS, paying(lambda rng, r: rng.gauss(r, 1))))
    assert noisy["verdict"] == "incomplete" and "leave [0, 1]" in noisy["reason"]
    assert noisy["rules"]["sampling"] == "unchecked" and noisy["rules"]["update"] == "conforms"


def test_one_reward_outside_the_range_does_not_excuse_the_others() -> None:
    first = iter([-1])
    lines = run(COINS, paying(lambda rng, r: next(first, 1)))
    assert "mean of the rewards" in divergence(lines, "sampling")["quantity"]


def test_a_model_outside_the_range_conforms_only_on_its_own_rewards() -> None:
    wide = {**COINS, "rewards": [[-25, -50]] * S}
    assert verify(run(wide, paying(lambda rng, r: -100 * r), 20))["verdict"] == "conforms"
    assert verify(run(wide, exact, 20))["verdict"] == "incomplete"


def test_starts_outside_the_start_law_are_noted() -> None:
    result = verify(run({**COINS, "initial": 1}, exact, 3))
    assert result["verdict"] == "conforms" and "6 of 6 episodes" in result["notes"][0] and "reset" in result["notes"][0]
    assert not verify(run({**COINS, "initial": 0}, exact, 3))["notes"]


def test_an_episode_ends_where_the_model_says() -> None:
    truncated = run(COINS, lambda rng, s, a: (*exact(rng, s, a)[:2], True), 1)
    assert "time limit" in divergence(truncated, "sampling")["hint"]
    played_on = run(GYM, lambda rng, s, a: (*from_table(rng, s, a)[:2], False), 20)
    assert "stop the episode" in divergence(played_on, "sampling")["hint"]


@pytest.mark.parametrize("key, value, message", [
    ("rewards", None, "every round or in none"), ("rewards", [[[0]], [[0]]], "one more than"),
    ("rewards", [[[0] * 4], [[0]]], "the horizon is 3"), ("rewards", [[], []], "one per episode"),
    ("rewards", [[["nan"] * 3], [[0] * 3]], "finite"), ("rewards", [[[]], [[]]], "empty")])
def test_rewards_that_do_not_fit_are_refused(key: str, value: Any, message: str) -> None:
    lines = run(COINS, exact, 2)
    lines[2][key] = value
    assert message in refusal(lines)


def test_own_states_need_rewards() -> None:
    assert 'need "rewards"' in refusal(run(GYM, from_table, 2, logs_rewards=False))


@pytest.mark.parametrize("lines, names", [
    (run(GYM, from_table, 20, slips=("after the end",)), ["a value after the end"]),
    (run(COINS, bernoulli, 5, logs_rewards=False), ["gives: sampled rewards"]),
    (run(COINS, exact, 1, 1, v0=0, slips=("swapped", "from 1")), ["swapped", "start at 1", "V that starts at 0"])])
def test_hints_name_the_slips(lines: Lines, names: list[str]) -> None:
    hint = divergence(lines, "update")["hint"]
    assert all(name in hint for name in names), hint


def test_a_learner_declares_its_start_and_its_bonus() -> None:
    own = {"q0": lambda h: H - h, "v0": 0, "bonus": lambda t, h: min(math.sqrt(1 / t) + (H - h) / t, H - h)}
    declare = {"q0": [3, 2, 1], "v0": 0, "bonus": "min(sqrt(1 / t) + (H - step) / t, H - h + 1)"}
    lines = run(GYM, from_table, declare=declare, **own)
    assert len(verify(lines)["declared"]) == 3 and verify(lines, "--tolerance", "1e-12")["verdict"] == "conforms"
    assert fedq(lines, "verify", "-").stdout.startswith("conforms as declared")
    lines[0].update(q0=[[[H - h] * A] * S for h in range(H)], v0=[[0] * S] * H)
    assert verify(lines)["verdict"] == "conforms"
    for key in declare:
        assert verify([{k: v for k, v in lines[0].items() if k != key}, *lines[1:]])["verdict"] == "diverges"
    swapped = run(GYM, from_table, 9, declare=declare, slips=("swapped",), **own)
    assert "swapped" in divergence(swapped, "update")["hint"]
    lines[-1]["q"][0][0][lines[-1]["policy"][0][0]] += 1e-6
    assert divergence(lines, "update")["round"] == 150


def test_a_cumulative_bonus_is_judged_too() -> None:
    formula = "c/2 * min(sqrt(H^3*iota/t), sqrt(H*iota/t*(variance+H)) + iota*(sqrt(H**7*S*A) + (M*S*A*H^6)^0.5)/t)"
    lines = run(GYM, from_table, bernstein=True, declare={"cumulative_bonus": formula})
    assert verify(lines)["verdict"] == "conforms"
    lines[0]["cumulative_bonus"] = formula.replace("variance", "-0e1")
    assert verify(lines)["verdict"] == "diverges"


@pytest.mark.parametrize("formula, message", [
    ("q", "may use only"), ("1 +", "at its end"), ("t t", "an operator"), ("min(1)", '","'), ("1 / 0", "divides by 0"),
    ("log(0)", "logarithm"), ("sqrt(-t)", "root"), ("9^9^9", "exponent"), ("(9^64)^64", "too large"), ("", "empty"),
    ("(" * 999, "longer than")])
def test_a_bad_formula_is_refused(formula: str, message: str) -> None:
    error = refusal(run(COINS, exact, 1, declare={"bonus": formula}))
    assert message in error and "line 1, bonus" in error


def test_check_judges_or_says_why_not() -> None:
    check = ("check", "eq-4", "--trace", "-")
    assert fedq(run(COINS, exact), *check).returncode == 0
    assert fedq(run(COINS, exact, bonus=lambda t, h: 1 / t, declare={"bonus": "1 / t"}), *check).returncode == 0
    assert "reward is fixed" in refusal(run(COINS, bernoulli, 2), *check)
    assert "outside [0, 1]" in refusal(run(GYM, from_table, 2), *check)
    assert "start at H" in refusal(run(COINS, exact, 2, declare={"v0": 0}), *check)
    ending = {"P": {s: {a: [(1, 0, 0, True)] for a in range(A)} for s in range(S)}, "initial_state_distrib": 0}
    assert "end early" in refusal(run({**ending, "horizon": H}, lambda *_: (0, 0, True), 2), *check)


@pytest.mark.parametrize("algorithm", ["fedq-advantage", "fed-ucbvi", "byzan-ucbvi"])
def test_a_rival_is_judged_only_on_the_models_rewards(algorithm: str) -> None:
    words = f"simulate - --algorithm {algorithm} --agents 2 --episodes 40 --sampler step --trace -".split()
    lines = [json.loads(line) for line in fedq([COINS], *words).stdout.splitlines()]
    for line in lines[1:]:
        line["rewards"] = [[[COINS["rewards"][s][line["policy"][h][s]] for h, s in enumerate(episode)]
                            for episode in agent] for agent in line["episodes"]]
    assert verify(lines)["verdict"] == "conforms"
    lines[3]["rewards"][0][0][0] = 1
    assert "cannot be judged" in verify(lines)["reason"]
    lines[0]["q0"] = 1
    assert "only FedQ and UCB" in refusal(lines)


def test_a_rival_takes_no_value_after_the_end() -> None:
    table = {"P": {0: {0: [(1, 0, 0.25, True)]}}, "initial_state_distrib": [1], "horizon": 2}
    first = {"format": "fedq-trace/1", "algorithm": "fed-ucbvi", "agents": 4, "t0": 80, "delta": 0.1, "mdp": table}
    played = {"policy": [[0], [0]], "episodes": [[[0, 0]]] * 4, "rewards": [[[0.25]]] * 4}
    assert verify([first, {**played, "q": [[[0.25 + 2 / 4]], [[2]]]}])["verdict"] == "conforms"  # r + H / N
    assert verify([first, {**played, "q": [[[2]], [[2]]]}])["verdict"] == "diverges"


def test_an_idle_agent_is_noted() -> None:
    lines = run(COINS, exact, 5, agents=1)
    lines[0]["agents"] = 2
    for line in lines[1:]:
        line["episodes"].append([])
        line["rewards"].append([])
    result = verify(lines)
    assert result["verdict"] == "conforms" and "agent 1 never played" in result["notes"][-1]


def test_buckets_may_differ_by_pair() -> None:
    by_pair = [[[[0], [1], [2]], [[0, 1, 2]]]]
    lines = [{"format": "fedq-trace/1", "algorithm": "robust-fed-q", "agents": 3, "alpha": 1, "buckets": by_pair,
              "mdp": {"discount": 0.5, "rewards": [[1, 1]], "transitions": [[[1], [1]]]}},
             {"messages": [[[0, 0]], [[1, 1]], [[8, 8]]], "q": [[1, 3]]}]
    lines.append({**lines[1], "buckets": [by_pair[0][::-1]], "q": [[3, 1]]})
    lines.append({**lines[1], "buckets": by_pair[0][0], "q": [[1, 1]]})
    assert verify(lines)["verdict"] == "conforms"
    del lines[2]["buckets"]
    assert divergence(lines, "update")["round"] == 2


@pytest.mark.parametrize("episodes, form", [("5", "episodes"), ("1e6", "counts")])
def test_simulate_keeps_to_one_form(episodes: str, form: str) -> None:
    text = fedq([COINS], "simulate", "-", "--episodes", episodes, "--trace", "-").stdout
    assert all(form in json.loads(line) for line in text.splitlines()[1:]) and text.count("\n") > 2
