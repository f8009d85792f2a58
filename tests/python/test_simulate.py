import io
import json
import pickle
import sys
from fractions import Fraction

import numpy
import pytest
from learners import TINY

import fedq

FOREST = {"discount": 0.5, "agents": 10, "samples": 1000}


@pytest.mark.parametrize("mdp, options", [
    (TINY, {"agents": 3, "episodes": 1e12, "seed": 4, "c": 0.1, "iota": Fraction(1, 3), "path": 7}),
    (TINY, {"algorithm": "byzan-ucbvi", "byzantine": 1, "attack": "flip", "episodes": numpy.int64(500)}),
    (TINY, {"speeds": [1, 3], "starts": "adversarial", "max_rounds": 20, "horizon": 2}),
    ("forest", {**FOREST, "byzantine": 1, "attack": "huge", "attack_size": 5, "buckets": 5}),
])
def test_a_run_is_the_programs(program, mdp, options):
    flags = [word for name, value in options.items()
             for word in ("--" + name.replace("_", "-"), str(value).strip("[]").replace(" ", ""))]
    expected = program("simulate", mdp, "--json", *flags)
    for source in mdp, fedq.load(mdp, discount=options.get("discount")):
        runs = fedq.simulate(source, **options)
        found = {**runs.settings, "notes": runs.notes, **vars(runs[0])}
        assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize("function, command", [(fedq.simulate, "simulate"), (fedq.sweep, "sweep"),
                                               (fedq.verify, "verify"), (fedq.drive, "drive")])
def test_every_setting_is_an_argument(function, command):
    arguments = set(function.__code__.co_varnames[:1 + function.__code__.co_kwonlyargcount])
    assert set(fedq._native.settings_of(command)) - arguments <= {"json", "shard"}


def test_runs_are_a_sequence_and_a_table():
    runs = fedq.simulate(TINY, episodes=100, paths=25, jobs=1)
    assert [run.path for run in runs[-2:]] == [23, 24] and runs[3] == fedq.simulate(TINY, episodes=100, path=3)[0]
    assert runs.column("regret").tolist() == [run.regret for run in runs]
    assert repr(runs).endswith("and 5 more") and "<td>and 5 more" in runs._repr_html_()
    copy = pickle.loads(pickle.dumps(runs))
    assert list(copy) == list(runs) and (copy[9].q == runs[9].q).all()
    assert repr(runs[0]).startswith("Run(path=0, episodes=")
    with pytest.raises(fedq.InputError, match="no 'error'"):
        runs.column("error")


def test_exact_values_are_fractions():
    exact, rough = (fedq.simulate(TINY, episodes=20, numbers=kind)[0] for kind in ("exact", "double"))
    assert isinstance(exact.regret, Fraction) and float(exact.regret) == pytest.approx(rough.regret)
    law = fedq.simulate(TINY, episodes=2, agents=1, sampler="exhaustive")
    assert sum(law[0].rounds_law.values()) == 1 and "rounds_law={" in repr(law[0])
    with pytest.raises(fedq.InputError, match="no tables"):
        law[0].q


@pytest.mark.parametrize("mdp, options", [(TINY, {"episodes": 300}), ("forest", FOREST)])
def test_the_tables_are_those_of_the_traces_last_line(tmp_path, mdp, options):
    file = io.StringIO()
    traced = fedq.simulate(mdp, trace=file, **options)[0]
    assert traced.q.tolist() == json.loads(file.getvalue().splitlines()[-1])["q"]
    assert (traced.q == fedq.simulate(mdp, **options)[0].q).all() and traced.v.shape == traced.q.shape[:-1]
    fedq.simulate(mdp, trace=tmp_path / "run.jsonl", **options)
    assert (tmp_path / "run.jsonl").read_text() == file.getvalue()


@pytest.mark.parametrize("options, error, words", [
    ({"max_rounds": 0}, fedq.InputError, "^`max_rounds`: "),
    ({"episodes": 2.5}, fedq.InputError, "^`episodes`: "),
    ({"agents": True}, TypeError, "`agents`"),
    ({"allow_long": "no"}, TypeError, "True or False"),
    ({"samples": 5}, fedq.InputError, "`samples` does not apply"),
    ({"episodes": 1e15, "sampler": "step"}, fedq.InputError, "`allow_long`"),
    ({"csv": "a\0b"}, fedq.InputError, "null"),
    ({"csv": io.StringIO(), "history": True}, fedq.InputError, "`history`"),
    ({"trace": io.StringIO(), "paths": 2}, fedq.InputError, "one path"),
    ({"timeout": 1}, fedq.InputError, "without `learner`"),
    ({"attack": abs}, fedq.InputError, "discounted"),
])
def test_refusals_name_arguments(options, error, words):
    with pytest.raises(error, match=words):
        fedq.simulate(TINY, **options)


def test_a_model_may_be_given_in_any_form(tmp_path):
    model = fedq.load(TINY)
    model.save(tmp_path / "m.json")
    forms = model, json.loads(model.to_json()), tmp_path / "m.json"
    assert len({fedq.simulate(form, initial=1, episodes=99)[0].regret for form in forms}) == 1
    with pytest.raises(fedq.InputError):
        fedq.simulate(tmp_path / "m.json", csv=tmp_path / "m.json")
    assert fedq.load(tmp_path / "m.json") == model
    with pytest.raises(TypeError, match="from_arrays"):
        fedq.simulate(numpy.eye(2))
    startless = fedq.from_gymnasium({0: {0: [(1, 0, 0, False)]}}, horizon=2)
    with pytest.raises(fedq.InputError, match="`initial`"):
        fedq.simulate(startless)
    assert fedq.simulate(startless, initial=0)[0].regret == 0


def test_a_sweep_is_the_programs(program):
    family, names = "trap:S=2,A=2,gap=1/100", ["fedq-hoeffding", "fedq-bernstein"]
    swept = fedq.sweep(family, over={"H": numpy.array([2, 3, 4])}, algorithm=names, episodes=1e9, paths=3)
    expected = program("sweep", family, "--over", "H=2,3,4", "--algorithm", ",".join(names), "--episodes", "1e9",
                       "--paths", 3, "--json")
    assert json.loads(swept.to_json()) == expected
    series = swept["fedq-bernstein"]
    assert series.exponents["regret"].slope == expected["series"][1]["exponents"]["regret"]["slope"]
    alone = fedq.simulate(family + ",H=4", algorithm=names[1], episodes=1e9, paths=3).column("regret")
    assert (series.points[2].regret.paths == alone).all() and series.points[2].regret.median == numpy.median(alone)
    assert "exponent" in repr(swept) and "<table>" in swept._repr_html_()
    with pytest.raises(fedq.InputError, match="several"):
        swept.points
    with pytest.raises(fedq.InputError, match="`over`"):
        fedq.sweep(family, over={})


def test_a_sweep_of_a_model():
    swept = fedq.sweep(fedq.load("forest", discount=0.9), over="discount=0.5,3/4", samples=1000, paths=1)
    assert [point.value for point in swept.points] == [0.5, 0.75] and swept.points[0].error.low is None
    assert swept.exponents["error"].reason


def test_frames_and_plots(monkeypatch):
    pytest.importorskip("pandas")
    pytest.importorskip("matplotlib").use("Agg")
    runs = fedq.simulate(TINY, episodes=1000, paths=3, history=True)
    assert runs.history.groupby("path").regret.last().tolist() == runs.to_pandas().regret.tolist()
    assert len(runs.plot().axes[0].lines) == 3
    plain = fedq.simulate("forest", paths=4, **FOREST)
    assert sum(bar.get_height() for bar in plain.plot().axes[0].patches) == 4
    with pytest.raises(fedq.InputError, match="`history`"):
        plain.history
    swept = fedq.sweep(TINY, over={"agents": [1, 2]}, episodes=100, paths=2)
    assert swept.to_pandas().regret_median.tolist() == [point.regret.median for point in swept.points]
    assert [axes.get_xlabel() for axes in swept.plot().axes] == ["agents M"] * 3
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ModuleNotFoundError, match="pip install pandas"):
        runs.to_pandas()
