"""Models from each source are those that the same numbers give as a file."""

import copy
import io
import itertools
import json
import pickle
import re
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy
import pytest

import fedq

# Staying in state 0 pays 1 a step. Leaving works half the time and then pays 4, and state 1 leads back.
ROWS = [(0, 0, 0, 1, 1), (0, 1, 0, 0.5, 0), (0, 1, 1, 0.5, 4), (1, 0, 0, 1, 0)]
MOVES = numpy.array([[[1, 0], [0.5, 0.5]], [[1, 0], [0, 0]]])
PAY = numpy.array([[1, 2], [0, -numpy.inf]])
HALF = {"discount": 0.5, "initial": 0}
VALUE = Fraction(16, 5)
SAN = "state,action,next"


def refused(message):
    return pytest.raises(fedq.InputError, match=re.escape(message))


def random_moves(*shape):
    weights = numpy.random.default_rng(1).random(shape) * (numpy.random.default_rng(2).random(shape) < 0.7)
    weights[..., 0] += 0.1
    return weights / weights.sum(axis=-1, keepdims=True)


def random_pay(*shape):
    return numpy.random.default_rng(3).normal(size=shape) * 100


@pytest.mark.parametrize("moves, pay, key, duration", [
    ((4, 3, 4), (4,), "rewards", {"discount": 0.9}),
    ((4, 3, 4), (4, 3), "rewards", {"horizon": 2}),
    ((4, 3, 4), (4, 3, 4), "next_rewards", {"discount": 0.9}),
    ((4, 3, 4), (2, 4, 3), "rewards", {"horizon": 2}),
    ((2, 4, 3, 4), (4, 3), "rewards", {}),
    ((2, 4, 3, 4), (2, 4, 3), "rewards", {}),
    ((2, 4, 3, 4), (2, 4, 3, 4), "next_rewards", {})])
def test_arrays_give_the_model_of_the_file(moves, pay, key, duration, program, tmp_path):
    moves, pay = random_moves(*moves), random_pay(*pay)
    file = tmp_path / "model.json"
    file.write_text(json.dumps({"transitions": moves.tolist(), key: pay.tolist(), **(duration or {"horizon": 2})}))
    model = fedq.from_arrays(moves, pay, **duration)
    assert json.loads(model.to_json()) == program("export", file)
    assert model.notes == fedq.load(file).notes


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_axes_may_come_in_any_order(order):
    moves, pay = random_moves(3, 3, 3), random_pay(3, 3, 3)
    axes = [SAN.split(",")[i] for i in order]
    assert (fedq.from_arrays(moves.transpose(order), pay.transpose(order), axes=axes, **HALF)
            == fedq.from_arrays(moves, pay, axes=SAN, **HALF))


def test_sparse_forms_give_the_dense_model():
    sparse = pytest.importorskip("scipy.sparse")
    moves, pay, by_next = random_moves(4, 3, 4), random_pay(4, 3), random_pay(4, 3, 4).clip(0)
    by_action = [sparse.csr_matrix(matrix) for matrix in moves.swapaxes(0, 1)]
    stacked = sparse.csc_array(moves.reshape(12, 4))
    model = fedq.from_arrays(moves, pay, **HALF)
    assert fedq.from_arrays(by_action, sparse.csr_array(pay), **HALF) == model
    assert fedq.from_arrays(stacked, pay.ravel(), axes=SAN, **HALF) == model
    assert fedq.from_arrays(sparse.vstack(by_action), pay.T.ravel(), axes="action,state,next", **HALF) == model
    assert (fedq.from_arrays(by_action, [sparse.coo_matrix(m) for m in by_next.swapaxes(0, 1)], **HALF)
            == fedq.from_arrays(moves, by_next, **HALF))
    with refused("say how they are ordered"):
        fedq.from_arrays(stacked, pay, **HALF)


@pytest.mark.parametrize("kind", ["float16", "float32", "float64", "longdouble"])
def test_a_float_of_any_width_is_the_decimal_that_it_prints_as(kind):
    numbers = numpy.array(["0.1", "0.9"]).astype(kind)
    model = fedq.from_arrays([[numbers], [numbers]], numbers, discount=numbers[1])
    assert list(model.transitions[0, 0]) == list(model.rewards[:, 0]) == [Fraction(1, 10), Fraction(9, 10)]
    assert model.discount == Fraction(9, 10)


def test_floats_are_mended_and_exact_numbers_are_not():
    thirds = numpy.full((3, 1, 3), 1 / 3, dtype="float32")
    model = fedq.from_arrays(thirds, [2**70 + 1, Decimal("0.1"), 1 / 3], horizon=1)
    assert (model.transitions == Fraction(1, 3)).all() and "adjusted" in model.notes[0]
    assert list(model.rewards[:, 0]) == [2**70 + 1, Fraction(1, 10), Fraction(1, 3)]
    with refused("less than 1"):
        fedq.from_arrays([[["0.9999999"]]], [0], horizon=1)


def test_every_way_to_leave_out_an_action_means_the_same():
    junk = numpy.where(numpy.isinf(PAY)[..., None], numpy.nan, MOVES)
    by_next = numpy.array([[[1, numpy.nan], [0, 4]], [[0, 0], [-numpy.inf] * 2]])
    mask = [[True, True], [True, False]]
    model = fedq.from_transitions(ROWS, **HALF)
    assert fedq.solve(model).value == VALUE
    assert model.available.tolist() == mask and model.rewards[1, 1] is None and fedq.solve(model).q[1, 1] is None
    for moves, pay, available in [(MOVES, PAY, None), (MOVES, by_next, None), (junk, [[1, 2], [0, numpy.nan]], mask),
                                  (model.transitions, model.rewards, None)]:
        assert fedq.from_arrays(moves, pay, axes=SAN, available=available, **HALF) == model


def test_availability_may_change_with_the_step():
    model = fedq.from_arrays([[[1], [1]]], [[5, 1]], available=[[[1, 1]], [[0, 1]]], horizon=2)
    assert fedq.solve(model).value == 6


@pytest.mark.parametrize("arguments, message", [
    ({"axes": None}, 'axes="state,action,next" or axes="action,state,next"'),
    ({"axes": "s,a,t"}, "`axes` names each axis once"),
    ({"axes": "state,next"}, "must name state, action and next"),
    ({"transitions": random_moves(3, 2, 2)}, 'it fits axes="action,state,next"'),
    ({"transitions": [1]}, "needs axes"),
    ({"transitions": []}, "is empty"),
    ({"transitions": [[[1, 0], [1]], [[1, 0]]]}, "different lengths"),
    ({"transitions": MOVES * 1j}, "real numbers"),
    ({"transitions": MOVES * 0.9}, "state 0, action 0 sum to 9/10"),
    ({"transitions": MOVES + numpy.nan}, "has nan at state 0, action 0, next 0"),
    ({"rewards": numpy.ma.masked_invalid(PAY)}, "is masked"),
    ({"rewards": numpy.zeros((2, 2))}, "say so with `available`"),
    ({"rewards": -PAY}, "has inf at state 1, action 1"),
    ({"rewards": [1, 2, 3]}, "does not fit 2 states and 2 actions"),
    ({"rewards": [["one", 1], [1, None]]}, '`rewards`: "one" is not a number'),
    ({"transitions": random_moves(2, 3, 2), "rewards": numpy.zeros((3, 2))}, 'reward_axes="action,state"'),
    ({"rewards": MOVES, "discount": None, "horizon": 2}, 'or reward_axes="step,state,action"'),
    ({"available": [True, False]}, "`available` must hold"),
    ({"available": [[1, 1], [0, 0]]}, "state 1 has no action"),
    ({"initial": [0, 1]}, "two states or a law"),
    ({"initial": [0.5, 0.25, 0.25]}, "needs 2 probabilities"),
    ({"initial": {2: 1}}, "`initial` 2 is not one of the states"),
    ({"initial": []}, "`initial` is empty"),
    ({"discount": None}, "give `horizon` H or `discount` G"),
    ({"discount": [0.5]}, "`discount`: expected a number"),
    ({"discount": None, "horizon": 2.5}, "`horizon`:")])
def test_bad_arrays_are_refused_with_the_cause(arguments, message):
    with refused(message):
        fedq.from_arrays(**{"transitions": MOVES, "rewards": PAY, "axes": SAN, **HALF, **arguments})


@pytest.mark.parametrize("initial, law", [
    (None, [1, 1, 1]), ("uniform", [1, 1, 1]), (numpy.int64(2), [0, 0, 3]), ([0, 2], [1.5, 0, 1.5]),
    ([0, 1, 0], [0, 3, 0]), ([1 / 3, 2 / 3, 0], [1, 2, 0]), ({0: "1/3", 2: Fraction(2, 3)}, [1, 0, 2])])
def test_start_laws(initial, law):
    rows = [(state, 0, state, 1, 0) for state in (2, 0, 1)]
    for model in (fedq.from_arrays(numpy.eye(3)[:, None], [0] * 3, horizon=1, initial=initial),
                  fedq.from_transitions(rows, horizon=1, initial=initial)):
        assert list(3 * model.initial) == law


def test_rows_may_have_names_and_labels_from_one():
    named = [(["home", "out"][s], ["stay", "go"][a], ["home", "out"][t], p, r) for s, a, t, p, r in ROWS]
    model = fedq.from_transitions(iter(named), discount="1/2", initial="home")
    assert (model.state_names, model.action_names) == (("home", "out"), ("stay", "go"))
    assert fedq.solve(model).value == VALUE
    from_one = numpy.array(ROWS) + [1, 0, 1, 0, 0]
    assert fedq.solve(fedq.from_transitions(from_one, discount=0.5, initial=1)).value == VALUE


def test_a_data_frame_is_read_by_name_or_else_in_order():
    pandas = pytest.importorskip("pandas")
    model = fedq.from_transitions(ROWS, **HALF)
    frame = pandas.DataFrame(ROWS, columns=["idstatefrom", "Action", "s'", "prob", "reward"])
    for form in (frame, frame.iloc[:, ::-1], pandas.DataFrame(ROWS).astype("float32"), model.to_pandas(),
                 model.to_pandas(exact=True)):
        assert fedq.from_transitions(form, **HALF) == model
    with refused("cannot tell what the columns"):
        fedq.from_transitions(frame.set_axis(["x", "y", "z", "reward", "w"], axis=1), **HALF)
    with refused("header=None"):
        fedq.from_transitions(pandas.read_csv(io.StringIO("0,0,0,1,1\n0,1,0,1,0\n")), **HALF)


@pytest.mark.parametrize("rows, message", [
    (ROWS[:3], "`rows`[2] leads to the state '1', which has no row"),
    (ROWS + [(0, 0)], "`rows`[4]: expected (state"),
    ([(0.5, 0, 0, 1, 1)], "a whole number or a name"),
    ([(0, 0, 0, 1, 1), (5, 0, 5, 1, 1)], "with no gaps"),
    ([(0, 0, 0, 1, numpy.nan)], "`rows`, state 0, action 0:"),
    ([(0, 0, 0, 1, None)], "the reward is missing"),
    ([(0, 0, 0, 1, 1, "False")], "True or False"),
    ([(0, 0, 0, 0.5, 1)], "`rows`: the probabilities of state 0, action 0 sum to 1/2"),
    ([("a", 0, "a", 1, 1)], "`initial` names the state '0'")])
def test_bad_rows_are_refused_with_the_cause(rows, message):
    with refused(message):
        fedq.from_transitions(rows, **HALF)


@pytest.mark.parametrize("name, horizon, value", [
    ("FrozenLake", None, 0.74419), ("FrozenLake8x8", 200, 0.91322), ("CliffWalking", 100, -13), ("Taxi", 200, 7.93)])
@pytest.mark.filterwarnings("ignore:.*latest versioned")
def test_gymnasium_environments_have_their_values(name, horizon, value):
    env = pytest.importorskip("gymnasium").make(name)
    assert float(fedq.solve(fedq.from_gymnasium(env, horizon=horizon)).value) == pytest.approx(value, abs=5e-6)


def test_an_environment_gives_its_table_start_law_and_limit():
    table = {numpy.int64(0): {0: [(0.5, numpy.int64(0), 0, False), (numpy.float32(0.5), 0, 1, numpy.bool_(True))]}}
    inner = SimpleNamespace(P=table, initial_state_distrib=numpy.ones(1))
    model = fedq.from_gymnasium(SimpleNamespace(unwrapped=inner, env=inner, spec=SimpleNamespace(max_episode_steps=2)))
    assert (model.states, model.horizon, fedq.solve(model).value) == (2, 2, Fraction(3, 4))
    assert "time limit, 2" in repr(model) and "wrapper SimpleNamespace" in repr(model)
    bare = fedq.from_gymnasium(table, horizon=2)
    assert bare.initial is None and fedq.solve(bare).value is None
    assert pickle.loads(pickle.dumps(bare)) == bare != model == fedq.load(bare, initial=0)
    with refused("str has none"):
        fedq.from_gymnasium("Taxi-v3", horizon=2)
    with refused("the table must be"):
        fedq.from_gymnasium(SimpleNamespace(P=MOVES), horizon=2)


def test_a_model_survives_saving_and_pickling(tmp_path):
    model = fedq.from_transitions([("<b>", "é", None, 0.5, 1, True), ("<b>", "é", "<b>", 0.5, 0)], horizon=3)
    model.save(tmp_path / "model.json")
    assert fedq.load(tmp_path / "model.json") == fedq.load(json.loads(model.to_json())) == model
    assert copy.deepcopy(model).notes == model.notes and len({model, copy.deepcopy(model)}) == 1
    assert pickle.loads(pickle.dumps(fedq.solve(model))).value == Fraction(7, 8)
    assert "&lt;b&gt;" in fedq.solve(model)._repr_html_() and "horizon" in model._repr_html_()
    with pytest.raises(AttributeError):
        model.horizon = 4
    with pytest.raises(ValueError):
        model.rewards[0, 0] = 1


def test_a_solution_is_the_programs(program):
    name = "gap:H=3,S=4,A=2,gap=1/100"
    solution, expected = fedq.solve(name), program("solve", name, "--json")
    for key in ("value", "min_gap", "c_st", "v", "q", "policy"):
        assert numpy.array(getattr(solution, key)).astype(str).tolist() == numpy.array(expected[key], str).tolist()
    assert solution.is_g_mdp and solution.occupancy.sum() == 3
    assert (solution.gaps == solution.v[..., None] - solution.q).all()
    pytest.importorskip("pandas")
    frame = solution.to_pandas()
    assert len(frame) == 24 and frame.optimal.sum() == 12 and frame.gap[~frame.optimal].min() == 0.01


def test_values_may_have_more_digits_than_python_prints():
    solution = fedq.solve(fedq.from_arrays([[[1]]], [Fraction(1, 7**6000) - 1], horizon=2))
    assert solution.value == Fraction(2, 7**6000) - 2 and hash(solution.value) == hash(solution.value + 0)
    assert repr(solution) == "Solution(value=-2, min_gap=None)"


def test_errors_name_arguments_and_not_flags():
    with pytest.raises(ValueError, match="give one of `horizon` and `discount`"):
        fedq.load("forest", horizon=2, discount=0.5)
    with refused("two states or a law"):
        fedq.load("forest:H=2,S=2", initial=[1, 0])
    with pytest.raises(TypeError, match="from_arrays"):
        fedq.load(MOVES)


def test_costs_are_not_taken_for_rewards():
    pandas = pytest.importorskip("pandas")
    with pytest.raises(fedq.InputError, match="negative of a cost"):
        fedq.from_transitions(pandas.DataFrame([(0, 0, 0, 1, 9)], columns="s a next prob Cost".split()), discount=0.5)


def test_a_frame_may_have_its_saved_index_and_actions_from_one():
    pandas = pytest.importorskip("pandas")
    text = pandas.DataFrame([(0, 2, 0, 1, 1), (0, 1, 0, 1, 0)], columns="s a next p r".split()).to_csv()
    mdp = fedq.from_transitions(pandas.read_csv(io.StringIO(text)), horizon=1)
    assert mdp.actions == 2 and fedq.solve(mdp).policy.tolist() == [[1]] and "numbered from 1" in mdp.notes[-1]


def test_notes_say_where_an_environment_may_leave_its_table():
    class Own:
        P, isd, spec = {0: {0: [(1, 0, 1, False)]}}, [1], SimpleNamespace(max_episode_steps=2)

        def step(self):
            pass

    notes = " ".join(fedq.from_gymnasium(Own(), horizon=3).notes)
    assert "after 2 steps" in notes and "Own.step" in notes
