"""A refusal's advice works when it is followed. A value that the refusal names is the one that is tried."""
import json
import pathlib
import re
import sys
from typing import Any

import pytest
from conftest import SOURCE, TINY, refusal, shell

SIM = f"simulate {TINY} --episodes 50"
ROBUST = "simulate forest --discount 1/2"
SWEEP = f"sweep {TINY} --paths 2"
SHORT = f"{SWEEP} --episodes 50"
CHECK = f"check eq-4 --mdp {TINY} --episodes 50 --paths 2"
BYZAN = f"{SIM} --algorithm byzan-ucbvi"
LEARNER = f"-- {sys.executable} {SOURCE}/docs/examples/adapter.py"

# The command, with what the advice takes out in [-...-] and what it puts in in [+...+]; and the refusal.
COMMANDS = [
    ("solve random:H=2,S=2,A=2,seed=[-one-][+1+]", "write it like 3"),
    ("solve [-rivers-][+{0}+]:H=2", r"the families are .*(forest)"),
    ("solve gap:H=2,S=2,A=2,gap=1/4 [---discount 1/2-]", "leave out --discount"),
    ("solve forest --horizon 2 [---discount 1/2-]", "give one of --horizon and --discount"),
    ("solve forest --discount 1 [+--horizon 3+]", "give --horizon H"),
    ("simulate forest:H=2 --episodes 50 [+--rescale-rewards+]", "--rescale-rewards maps"),
    (f"{SIM} --algorithm [-fedq-][+{{0}}+]", r"is not one of ([\w-]+)"),
    (f"simulate {TINY} --algorithm robust-fed-q [+--discount 1/2+]", "give --discount G"),
    ("simulate random:S=2,A=2 --algorithm ucb-hoeffding [---discount 1/2-][+--horizon 2+]", "give --horizon H"),
    (f"simulate random:S=2,A=2 [---discount 1/2-][+--horizon 2 --episodes 9+] {LEARNER}", "give --horizon H"),
    (f"{SIM} [---numbers exact-] {LEARNER}", "leave out --numbers exact"),
    (f"{SIM} --timeout [-0-][+60+] {LEARNER}", "give a positive number"),
    (f"{SIM} --starts adversarial [---sampler leap-]", "leave out --sampler leap"),
    (f"{SIM} --agents 2 --speeds [-1,2,3-][+1,2+]", "one positive speed for each of the 2"),
    (f"{SIM} --trace t [---paths 2-][+--path 1+]", "--path I in place of --paths"),
    (f"simulate {TINY} --episodes 2 --sampler exhaustive [---numbers double-]", "leave out --numbers double"),
    (f"simulate {TINY} --sampler exhaustive --episodes [-1e5-][+2+]", "lower --episodes"),
    (f"simulate {TINY} --sampler exhaustive --episodes 1 --agents [-30-][+2+]", "or --agents"),
    ("simulate random:H=9,S=9,A=2 --episodes 1 --sampler [-exhaustive-][+leap+]", "use --sampler leap"),
    (f"simulate {TINY} --agents 1e4 --max-rounds 1 --episodes [-1e15-][+{{0}}+]", r"at most (\d+) episodes"),
    ("simulate riverswim:S=100,H=20 --episodes 1 --agents [-1e5-][+{0}+]", r"at most (\d+) --agents"),
    ("simulate riverswim:S=10,H=20 --episodes 1 --algorithm fed-ucbvi --agents [-1e5-][+{0}+]",
     r"at most (\d+) --agents"),
    (f"{BYZAN} --byzantine 2 --agents [-4-][+5+]", "raise --agents"),
    (f"{BYZAN} --byzantine 2 --agents 4 [+--alpha 1/4+]", "a lower --alpha"),
    (f"{BYZAN} --byzantine 1 --agents 4 --attack [-rude-][+{{0}}+]", r"is not one of (\w+)"),
    (f"{ROBUST} --byzantine [-7-][+{{0}}+]", r"nearest valid number is (\d+)"),
    (f"{ROBUST} --byzantine 2 --buckets [-4-][+{{0}}+]", r"nearest valid number is (\d+)"),
    (f"{ROBUST} --samples [-2-][+{{0}}+]", r"nearest valid number is (\d+)"),
    (f"{ROBUST} --c1 [-1/2-][+{{0}}+]", r"nearest valid c1 is ([\d.]+),"),
    (f"{ROBUST} --c1 [-1/2-][+1+]", "and 1 always is"),
    (f"{ROBUST} --aggregator mean [---buckets 3-]", "leave out --buckets"),
    (f"{SHORT} --over [-H-][+{{0}}+]", r"such as --over (\S+)"),
    (f"{SHORT} --over agents=1,2 [---agents 3-]", "leave out --agents"),
    (f"{SHORT} --over H=1,2 [---horizon 3-]", "leave out --horizon"),
    (f"{SWEEP} --over samples=100,200 [+--discount 1/2+]", "give --discount G"),
    ("sweep random:S=2,A=2 --over episodes=10,20 [---discount 1/2-][+--horizon 2+]", "give --horizon H"),
    (f"{SHORT} --algorithm byzan-ucbvi --over byzantine=0,1 [+--agents 5+]", "give --agents"),
    (f"export {TINY} > m.json; fedq sweep m.json --episodes 50 --over [-S-][+{{0}}+]=2,3", r"swept over (\w+)"),
    ("check [-eq-4-][+eq-75+] --at H=2", "one arithmetic claim"),
    (f"{CHECK} --sampler [-step-][+leap+]", "uses the leap sampler"),
    (f"check eq-4 --mdp {TINY} --episodes 50 --paths [-1e9-][+2+]", "lower --paths"),
    ("check eq-4 --mdp riverswim:H=40 --paths 100 --episodes [-1e12-][+5+]", "or --episodes"),
    ("check rfq-epochs --mdp forest --numbers double --paths 100 --discount [-0.99999-][+1/2+]", "or --discount"),
    ("check rfq-epochs --mdp forest --numbers double --paths 1 --byzantine 0 --agents 1 --discount [-0.99999-][+{0}+]",
     r"use --discount ([\d.]+) or less"),
    ("check eq-4 --mdp flat:S=1,A=200,gap=1/2 --episodes 5 --horizon [-9000-][+2+]", "a shorter --horizon"),
    (f"{CHECK} --json > e; fedq {CHECK} --expect e [---strict-]", "--strict does not apply"),
    (f"{CHECK} --json > e; echo '[]' > f; fedq {CHECK} --expect [-f-][+e+]", "the JSON of an earlier check"),
    (f"{SIM} --trace t > r; (echo [; paste -sd, t; echo ]) > u; fedq verify [-u-][+t+]",
     "each object on a line of its own"),
    # Long runs. Whether a named value is small enough is tested with the forecast, which can be given a clock.
    (f"simulate {TINY} --episodes 1e15 --sampler [-step-][+leap+]", "use --sampler leap"),
    (f"simulate {TINY} --starts adversarial --episodes 1e15 --max-rounds [-5000-][+100+]",
     "stop early with --max-rounds"),
    ("simulate random:H=12,S=5,A=3 --episodes 1e6 --numbers [-exact-][+double+]", "use --numbers double"),
    ("simulate forest --samples 1e15 --discount [-0.999999999-][+0.9+]", "--c1 or --discount"),
]

MODEL = {"horizon": 1, "rewards": [[0, 1], [1, 0]], "transitions": [[[1, 0], [0, 1]], [[1, 0], [0, 1]]]}
GYM = {"0": {"0": [[1.0, 0, 1, False]]}}
THIRDS = {"horizon": 1, "rewards": [0, 0, 0]}


def thirds(entry: Any) -> dict[str, Any]:
    return {**THIRDS, "transitions": [[[entry] * 3]] * 3}


def changed(**keys: Any) -> dict[str, Any]:
    return {key: value for key, value in {**MODEL, **keys}.items() if value is not None}


BY_ACTION = [[[1, 0, 0]] * 3] * 2
BY_NEXT = [[[0, 1], [1, 0]]] * 2
# The model, the refusal, and the model or the options that follow it.
MODELS = [
    (changed(horizon=None), "give --horizon H or --discount G", "--horizon 2"),
    (changed(horizon=None), "give --horizon H or --discount G", "--discount 1/2"),
    (changed(discount=0.5), 'give one of "horizon" and "discount"', MODEL),
    (changed(horizon=None, gamma=0.5), 'write "discount" for "gamma"', changed(horizon=None, discount=0.5)),
    (changed(horizon=None, horizn=1), 'nearest known one is "horizon"', MODEL),
    (changed(format="fedq-mdp/2"), 'reads "fedq-mdp/1"', changed(format="fedq-mdp/1")),
    (changed(next_rewards=BY_NEXT), 'one of "rewards" and "next_rewards"', changed(rewards=None, next_rewards=BY_NEXT)),
    (changed(rewards=BY_NEXT), 'go in "next_rewards"', changed(rewards=None, next_rewards=BY_NEXT)),
    (changed(rewards=BY_NEXT, axes="action,state,next"), 'go in "next_rewards"',
     changed(rewards=None, next_rewards=BY_NEXT, axes="action,state,next")),
    ({**THIRDS, "transitions": BY_ACTION}, 'give "axes": "action,state,next"',
     {**THIRDS, "transitions": BY_ACTION, "axes": "action,state,next"}),
    (changed(transitions=[[[1, 0], [0, 0]], [[1, 0], [0, 1]]]), "write null for its row",
     changed(transitions=[[[1, 0], None], [[1, 0], [0, 1]]])),
    (changed(rewards=[[0], [1, 0]]), "write null for it", changed(rewards=[[0, None], [1, 0]])),
    (changed(transitions=[[None, None], [[1, 0], [0, 1]]]), "give it one that stays and pays 0",
     changed(transitions=[[[1, 0], None], [[1, 0], [0, 1]]])),
    (thirds(0.3333), "write more decimals", thirds(0.333333)),
    (thirds(0.3333), 'fractions such as "1/3"', thirds("1/3")),
    (thirds("0.333333"), "leave out the quotes", thirds(0.333333)),
    (changed(states=["1", "0"], initial={"1": 1}), "write the row as a list",
     changed(states=["1", "0"], initial=[1, 0])),
    (changed(states=["1", "0"], initial={"1": 1}), "rename the states", changed(states=["a", "b"], initial={"a": 1})),
    (changed(horizon=None, discount=0.5, rewards=["1e200", 0]), "--rescale-rewards maps", "--rescale-rewards"),
    ({"P": GYM, "horizon": 2}, "give --initial", "--initial uniform"),
    ({"P": GYM, "horizon": 2}, "initial_state_distrib", {"P": GYM, "horizon": 2, "initial_state_distrib": [1]}),
]


@pytest.mark.parametrize("command, advice", COMMANDS)
def test_a_command_is_repaired(command: str, advice: str) -> None:
    def keeping(sign: str, other: str) -> str:
        return re.sub(rf"\[\{sign}(.*?)\{sign}\]", r"\1", re.sub(rf"\[\{other}.*?\{other}\]", "", "fedq " + command))

    message = refusal(keeping("-", "+"))
    found = re.search(advice, message)
    assert found, message
    shell(keeping("+", "-").format(*found.groups()))


@pytest.mark.parametrize("model, advice, repair", MODELS)
def test_a_model_is_repaired(model: dict[str, Any], advice: str, repair: dict[str, Any] | str) -> None:
    pathlib.Path("m.json").write_text(json.dumps(model))
    assert advice in refusal("fedq simulate m.json")
    pathlib.Path("m.json").write_text(json.dumps(model if isinstance(repair, str) else repair))
    shell(f"fedq simulate m.json {repair if isinstance(repair, str) else ''}")


def test_a_long_run_leaves_nothing() -> None:
    command = f"fedq simulate {TINY} --algorithm ucb-hoeffding --episodes 1e15 --trace t --csv -"
    assert "--allow-long" in refusal(command)
    assert list(pathlib.Path().iterdir()) == []
