import csv
import json
import os
import pathlib
import shutil
import xml.dom.minidom
from fractions import Fraction

import numpy as np
import pytest
from conftest import TINY, refusal, result, shell

ROBUST = "random:S=3,A=2 --discount 1/2"
NO_SLOPE = {"slope": None, "low": None, "high": None}


def series(command: str) -> list:
    return result(f"fedq sweep {command}")["series"]


@pytest.mark.parametrize("swept, alone, values, measure", [
    ("gap:H=2,S=2,A=2,gap=1/2 --over gap={}", "gap:H=2,S=2,A=2,gap={}", "1/10,1/100,1/4", "regret"),
    ("random:S=2,A=2 --episodes 300 --starts adversarial --speeds 1,3 --over H={}",
     "random:S=2,A=2,H={} --episodes 300 --starts adversarial --speeds 1,3", "1,2,3", "regret"),
    (TINY + " --numbers exact --over episodes={}", TINY + " --numbers exact --episodes {}", "10,30", "regret"),
    (TINY + " --over agents={}", TINY + " --agents {}", "1,3", "regret"),
    ("forest --over horizon={} --rescale-rewards", "forest --horizon {} --rescale-rewards", "2,3", "regret"),
    ("random:S=3,A=2 --over discount={}", "random:S=3,A=2 --discount {}", "1/2,3/4", "error"),
    (ROBUST + " --over samples={}", ROBUST + " --samples {}", "1000,8000", "error"),
    (ROBUST + " --agents 40 --over byzantine={}", ROBUST + " --agents 40 --byzantine {}", "1,2", "error")])
def test_points_are_the_paths_of_simulate(swept: str, alone: str, values: str, measure: str) -> None:
    [found] = series(swept.format(values) + " --paths 5 --seed 3")
    runs = [[json.loads(line) for line in
             shell(f"fedq simulate {alone.format(value)} --paths 5 --seed 3 --json").stdout.splitlines()]
            for value in values.split(",")]
    x = [float(Fraction(value)) for value in values.split(",")]
    assert [point["value"] for point in found["points"]] == x
    for name in [measure, "rounds", "scalars"]:
        table = np.array([[float(Fraction(path[name])) for path in paths] for paths in runs])
        for point, paths in zip(found["points"], table):
            assert list(point[name].values()) == pytest.approx(np.quantile(paths, [.5, .1, .9]))
        exponent = found["exponents"][name]
        assert exponent["slope"] == pytest.approx(np.polyfit(np.log(x), np.log(np.median(table, axis=1)), 1)[0])
        assert exponent["low"] <= exponent["slope"] <= exponent["high"]


def test_bytes_do_not_depend_on_jobs() -> None:
    command = f"fedq sweep {TINY} --over agents=1,2,4 --json"
    assert shell(f"{command} --jobs 1").stdout == shell(f"{command} --jobs 3").stdout


def test_a_piped_model_is_read_once() -> None:
    piped = result("fedq export forest --discount 1/2 | fedq sweep - --over discount=1/2,3/4")
    assert piped["series"] == series("forest --over discount=1/2,3/4")


@pytest.mark.parametrize("command, measure, reason", [
    (f"{TINY} --over agents=2", "regret", "two values"),
    ("coin-toss --over H=2,3", "regret", "median"),
    (f"{ROBUST} --agents 40 --over byzantine=0,1,2", "error", "value is not positive"),
    (f"{ROBUST} --agents 40 --aggregator mean --attack nan --over byzantine=1,2", "error", "median")])
def test_no_exponent_is_made_up(command: str, measure: str, reason: str) -> None:
    exponent = series(command + " --report out")[0]["exponents"][measure]
    assert reason in exponent.pop("reason") and exponent == NO_SLOPE


def test_one_path_has_no_band() -> None:
    [found] = series(f"{TINY} --over agents=1,2 --paths 1")
    assert found["exponents"]["regret"]["slope"] is not None
    assert found["exponents"]["regret"]["low"] is None and found["points"][0]["regret"]["low"] is None


def test_ucb_keeps_its_one_agent() -> None:
    fed, ucb = series(f"{TINY} --over agents=2,4 --episodes 500 --algorithm fedq-bernstein,ucb-hoeffding")
    assert [point["settings"]["agents"] for point in fed["points"] + ucb["points"]] == ["2", "4", "1", "1"]
    assert ucb["algorithm"] == "ucb-hoeffding" and ucb["exponents"]["regret"]["slope"] is None


def test_files() -> None:
    shell(f"fedq export {TINY} > '<b>.json'")
    [found] = series("'<b>.json' --over episodes=1e3,1e6 --csv rows.csv --report out")
    rows = list(csv.DictReader(open("rows.csv")))
    assert [float(row["regret_high"]) for row in rows] == [point["regret"]["high"] for point in found["points"]]
    assert float(rows[0]["scalars_slope"]) == found["exponents"]["scalars"]["slope"]
    page = pathlib.Path("out/index.html").read_text()
    assert "&lt;b&gt;.json" in page and "<b>" not in page and "exponent" in page
    for name in ["sweep", "regret", "rounds", "scalars"]:
        assert "slope" in xml.dom.minidom.parse(f"out/{name}.svg").toxml()
        assert pathlib.Path(f"out/{name}.pdf").read_bytes().startswith(b"%PDF")
    assert shell("fedq sweep '<b>.json' --over episodes=1e3,1e6 --csv -").stdout == open("rows.csv").read()
    assert "no parameter" in refusal("fedq sweep '<b>.json' --over S=2,3")
    refusal("fedq sweep '<b>.json' --over agents=2,3 --csv '<b>.json'")


def test_a_missing_gnuplot_loses_no_run() -> None:
    assert "gnuplot" in refusal(f"PATH=/nowhere {shutil.which('fedq')} sweep {TINY} --over agents=1,2 --report out")
    assert not os.path.exists("out")


@pytest.mark.parametrize("options, message", [
    ("", "--over"), ("--over H", "--over"), ("--over H=2,,3", "--over"), ("--over H=2,2.0", "twice"),
    ("--over Z=1,2", "unknown parameter"), ("--over agents=1,1/2", "agents=1/2"),
    ("--over agents=1,2 --agents 3", "--agents"), ("--over H=1,2 --horizon 3", "--horizon"),
    ("--over discount=1/2,1", "discount=1"), ("--over samples=10,20", "--discount"),
    ("--over episodes=10,20 --discount 1/2", "--horizon"), ("--over agents=1,2 --speeds 1,2", "--speeds"),
    ("--over agents=1,2 --algorithm ucb-hoeffding", "one agent"), ("--over H=1,2 --attack flip", "--attack"),
    ("--over H=1,2 --algorithm fedq-hoeffding,robust-fed-q", "discounted"),
    ("--over H=1,2 --algorithm ucb-hoeffding,ucb-hoeffding", "twice"),
    ("--over H=1,2 --sampler exhaustive", "exhaustive"), ("--over H=1,2 --trace t", "--trace"),
    ("--over H=1,2 --path 1", "--path"), ("--over H=1,2 --paths 1e9", "--paths"),
    ("--over episodes=10,1e15 --sampler step", "--allow-long")])
def test_refusals(options: str, message: str) -> None:
    assert message in refusal(f"fedq sweep {TINY} {options}")
