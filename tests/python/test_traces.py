import io
import json

import numpy
import pytest
from learners import TINY, Corridor

import fedq
from fedq.testing import assert_trace_conforms


@pytest.fixture
def trace(tmp_path):
    fedq.simulate(TINY, episodes=10**6, trace=tmp_path / "run.jsonl")
    return tmp_path / "run.jsonl"


def test_every_form_of_a_trace_gives_the_programs_verdict(program, trace):
    expected = program("verify", trace, "--json")
    dicts = [json.loads(line) for line in trace.read_text().splitlines()]
    arrays = [{**dicts[0], "mdp": fedq.load(TINY)}, *({**line, "q": numpy.array(line["q"])} for line in dicts[1:])]
    with open(trace) as text, open(trace, "rb") as binary:
        for form in trace, str(trace), text, binary, trace.read_text().splitlines(), iter(dicts), arrays:
            assert json.loads(assert_trace_conforms(form).to_json()) == expected


def test_a_divergence(trace):
    lines = [json.loads(line) for line in trace.read_text().splitlines()]
    lines[2]["q"][0][0][0] += 1
    found = fedq.verify(lines)
    first = next(each for each in found.divergences if each.rule == "update")
    assert not found and (first.step, first.state, first.found - first.expected) == (0, 0, pytest.approx(1))
    assert "diverges" in found._repr_html_()
    with pytest.raises(AssertionError) as caught:
        assert_trace_conforms(lines)
    assert str(caught.value) == repr(found)
    pytest.importorskip("pandas")
    assert found.to_pandas().rule.tolist() == [each.rule for each in found.divergences]


def test_a_generator_that_fails_is_not_taken_for_a_shorter_trace(trace):
    def lines():
        yield from trace.read_text().splitlines()
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        fedq.verify(lines())


@pytest.mark.parametrize("given, error", [([], fedq.InputError), (io.StringIO("{"), fedq.InputError), ({}, TypeError),
                                          ([3], TypeError), ("no-such-file", fedq.InputError)])
def test_what_is_no_trace(given, error):
    with pytest.raises(error):
        fedq.verify(given)


def learn(env, horizon, states, actions, rate=lambda horizon, t: (horizon + 1) / (horizon + t)):
    """UCB-Hoeffding at c = 0.1 and iota = 1."""
    q, visits = numpy.full((horizon, states, actions), float(horizon)), numpy.zeros((horizon, states, actions))
    for _ in range(200):
        policy, (state, _) = q.argmax(axis=2), env.reset()
        for step in range(horizon):
            x = step, state, policy[step, state]
            state, reward, terminated, *_ = env.step(x[2])
            value = 0 if terminated or step == horizon - 1 else min(horizon, q[step + 1, state].max())
            visits[x] += 1
            q[x] += rate(horizon, visits[x]) * (reward + value + 0.1 * (horizon**3 / visits[x])**0.5 - q[x])
            if terminated:
                break
        env.end_round(policy, q)
    return fedq.verify(env.trace)


def recorded(env, **options):
    return fedq.record(env, **{"horizon": 4, "algorithm": "ucb-hoeffding", "c": 0.1, "iota": 1, **options})


def test_a_recorded_loop(tmp_path):
    assert learn(recorded(Corridor(0)), 4, 3, 2).verdict == "conforms"
    wrong = learn(recorded(Corridor(0), trace=tmp_path / "run.jsonl"), 4, 3, 2, lambda _, t: 1 / t)
    assert wrong.divergences[0].rule == "update" and len((tmp_path / "run.jsonl").read_text().splitlines()) == 201


def test_a_real_environment():
    gymnasium = pytest.importorskip("gymnasium")
    env = recorded(gymnasium.make("FrozenLake-v1"))
    env.reset(seed=0)
    assert isinstance(env, gymnasium.Wrapper) and fedq.from_gymnasium(env, horizon=4).states == 17
    assert learn(env, 4, env.observation_space.n, env.action_space.n).verdict == "conforms"


def test_each_agent_has_its_own_episodes():
    envs = recorded([Corridor(0), Corridor(1)], algorithm="fedq-hoeffding", horizon=1)
    envs[1].reset()
    envs[1].step(0)
    envs[1].reset()
    envs.end_round([[0, 0, 0]])
    envs[1].step(1)
    envs.end_round([[1, 1, 1]])
    assert [list(map(len, json.loads(line)["episodes"])) for line in envs.trace[1:]] == [[0, 1], [0, 1]]
    assert envs[0].P is Corridor.P


def test_the_recorder_refuses_what_a_trace_would_hide(tmp_path):
    env = recorded(Corridor(0), horizon=1)
    with pytest.raises(fedq.InputError, match="`reset`"):
        env.step(0)
    env.reset()
    with pytest.raises(fedq.InputError, match="whole number"):
        env.step(0.5)
    env.step(1)
    for call, words in [(lambda: env.step(1), "all 1 steps"), (lambda: env.end_round([[0, 0, 0]]), "played action 1"),
                        (lambda: env.end_round([1, 1, 1]), "shape"), (lambda: recorded([]), "`envs`")]:
        with pytest.raises(fedq.InputError, match=words):
            call()
    env.end_round([[1, 1, 1]])
    assert len(env.trace) == 2
    (tmp_path / "old").write_text("kept")
    with pytest.raises(fedq.InputError, match='"c"'):
        recorded(Corridor(0), c=None, trace=tmp_path / "old")
    assert (tmp_path / "old").read_text() == "kept"


def test_an_environment_with_no_table_needs_a_model():
    class Bare:
        def reset(self):
            return 0, {}

        def step(self, action):
            return 0, [0.25, 0.5][action], False, False, {}

    with pytest.raises(fedq.InputError, match="`mdp`"):
        recorded(Bare())
    model = fedq.load({"horizon": 4, "rewards": [[0.25, 0.5]], "transitions": [[[1], [1]]]})
    assert learn(recorded(Bare(), mdp=model), 4, 1, 2).verdict == "conforms"
