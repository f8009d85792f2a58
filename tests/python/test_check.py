"""check gives the program's results, and its counterexamples can be judged again."""

import json
import subprocess
import sys
import xml.dom.minidom

import numpy as np
import pytest

import fedq

SMALL = {"mdp": "riverswim:S=3,H=3", "episodes": 200, "paths": 2}
FOREST = {"mdp": "forest", "discount": "1/2", "agents": 10, "byzantine": 1, "samples": 2000, "paths": 2}


@fedq.claim("short", source="<b>notes</b>")
def short(path, judge):
    """At most <five> rounds."""
    judge.at_most(path.rounds.round, 5)


@fedq.claim("close", on="discounted")
def close(path, judge):
    judge.at_most(path.epochs.error, "1/1000")


@fedq.claim("seldom", deltas=1)
def seldom(path, judge):
    judge.at_most(path.regret, "1/1000")


@fedq.for_all("cubes", n=(1, 99))
def cubes(judge, n):
    judge.below(n**3, 3**n)


class Stubborn:
    def __init__(self, run):
        shape = np.shape(run["mdp"]["rewards"])
        self.q, self.policy, self.limits = np.full(shape, shape[0]), np.zeros(shape[:2], int), np.ones(shape[:2], int)

    def learn(self, counts):
        pass


def test_the_results_are_the_programs(program):
    report = fedq.check("lemma-f.1-*er", fedq.claims("eq-4"), seed=3, search=False, **SMALL)
    options = [f"--{name}={value}" for name, value in SMALL.items()]
    printed = program("check", "lemma-f.1-*er", "eq-4", "--seed", 3, "--json", *options)
    mine = json.loads(report.to_json())
    for claim in mine["claims"] + printed["claims"]:
        claim.get("counterexample", {}).pop("command", None)
    assert mine == printed and list(report) == [claim["id"] for claim in printed["claims"]]
    assert report.acceptable and report and report.seed == 3
    assert report["eq-4"].tightest == printed["claims"][0]["tightest"] and report["eq-4"].counterexample is None


def test_the_code_of_the_interface():
    @fedq.claim("few-rounds")
    def few_rounds(path, judge):
        judge.at_most(len(path.rounds), 1000 * path.facts.H)

    @fedq.big_o("my-regret")
    def my_regret(path):
        f = path.facts
        return path.regret, f.H**5 * f.S * f.A * (f.iota / f.min_gap + f.M * fedq.sqrt(f.iota))

    report = fedq.check(few_rounds, my_regret, "thm-3.1")
    assert [each.verdict for each in report.values()] == ["holds"] * 3 and report
    assert report["my-regret"].exponents["H"].left == pytest.approx(5, abs=0.4)
    assert "Exponents" in report._repr_html_() and report["my-regret"].exponents["ln T"].parameter == "T"


@pytest.mark.parametrize("claim, settings", [
    (short, SMALL), (short, {**SMALL, "agents": 2, "speeds": [1, 2], "path": 1, "paths": None}),
    (short, {**SMALL, "learner": Stubborn}), (seldom, {**SMALL, "paths": 30}), (cubes, {}), (close, FOREST),
    (close, {**FOREST, "attack": lambda view: 7}), (close, {**FOREST, "aggregator": lambda inbox: inbox.sorted[-1]}),
    ("lemma-f.1-lower", {**SMALL, "c": "1/1000", "iota": 1, "paths": 30})])
def test_a_counterexample_replays(claim, settings):
    [result] = fedq.check(claim, **settings).values()
    found = result.counterexample
    assert result.verdict == "refuted" and f"replay: {found.call}" in repr(found) and found.call in repr(result)
    [pasted] = eval(found.call, {"fedq": fedq, __name__: sys.modules[__name__], **settings}).values()
    for again in found.replay(), pasted:
        assert again.verdict == "refuted"
        if not found.rate:  # a case with many paths is shrunk again
            assert again.counterexample.where == found.where
            assert again.counterexample.left.bounds() == found.left.bounds()


def test_a_printed_call_runs_in_another_process():
    start = "import fedq\n@fedq.claim('one')\ndef one(path, judge): judge.at_most(path.rounds.round, 1)\n"

    def run(line):
        return subprocess.run([sys.executable, "-c", start + line], capture_output=True, text=True, check=True).stdout

    call = run(f"print(fedq.check(one, **{SMALL}))").split("replay: ")[1].splitlines()[0]
    assert call.startswith("fedq.check(one, mdp={") and run(f"print({call}['one'].verdict)") == "refuted\n"


def test_traces(tmp_path):
    files = [tmp_path / name for name in ("it's 1.jsonl", "caf\udce9.jsonl")]
    for seed, file in enumerate(files):
        fedq.simulate("riverswim:S=3,H=3", episodes=50, seed=seed, trace=file)
    for trace in files[0], files[1], files:
        assert fedq.check(short, trace=trace)["short"].counterexample.replay().verdict == "refuted"


def test_a_search_gives_a_worst_case():
    @fedq.for_all("roots", n=(1, 10**6))
    def roots(judge, n):
        judge.at_most(fedq.sqrt(n), 1001)

    result = fedq.check(roots, search=True)["roots"]
    assert result.worst_case.replay().tightest == result.tightest == pytest.approx(1000 / 1001)


def test_files_and_pages(tmp_path):
    fedq.check(short, **SMALL, save=tmp_path)
    report = fedq.check(short, **SMALL, junit=tmp_path / "junit.xml", report=tmp_path)
    assert (tmp_path / "short.py").read_text() == report["short"].counterexample.call + "\n"
    assert fedq.load(tmp_path / "short.json") == report["short"].counterexample.mdp
    assert fedq.verify(tmp_path / "short.jsonl").verdict != "diverges"
    assert (tmp_path / "junit.xml").read_text() == report.to_junit()
    assert xml.dom.minidom.parseString(report.to_junit()).getElementsByTagName("failure")
    assert "At most &lt;five&gt; rounds" in report.to_html() and "<b>notes" not in report.to_html()
    assert "<td>refuted</td>" in report._repr_html_() and "1 refuted, 1 not acceptable" in str(report)
    (tmp_path / "before.json").write_text(report.to_json())
    assert not report.acceptable and fedq.check(short, **SMALL, expect=tmp_path / "before.json").acceptable


def test_pandas():
    pytest.importorskip("pandas")
    frames = []
    looking = fedq.claim("look")(lambda path, judge: frames.append(path.blocks[:4].to_pandas()))
    report = fedq.check(short, looking, **SMALL, learner=Stubborn)
    assert report.to_pandas().loc["short", "verdict"] == "refuted"
    assert set(report["short"].to_pandas()["sizes.H"]) == {3}
    assert frames[0]["q_after"].tolist() == [3] * 4 and "bonus" not in frames[0]
    assert fedq.claims("thm-3.1").to_pandas().loc["thm-3.1", "kind"] == "big-O"


def test_the_plot_of_ladders():
    pytest.importorskip("matplotlib").use("Agg")
    wide = ["hoeffding", lambda f: (f.A >= 16) & (f.H == 3)]
    order = fedq.big_o("in-a", hypotheses=wide)(lambda path: (path.regret, path.facts.A))
    result = fedq.check(order)["in-a"]
    lines = [line for axes in result.plot().axes for line in axes.lines]
    assert sorted(tuple(line.get_ydata()) for line in lines) == sorted(each.ratios for each in result.ladders) != []


def test_the_catalogue(program):
    listed = fedq.claims()
    assert [each.id for each in listed] == [each["id"] for each in program("claims", "--json")["claims"]]
    assert "thm-3.1" in listed and listed["thm-3.1"].kind == "big-O" and listed[:2][1].id == listed[1].id
    assert "eq-4" in repr(fedq.claims("eq-4")) and "&lt;=" in listed._repr_html_()
    assert repr(short) == "<Claim short: At most <five> rounds.>"


@pytest.mark.parametrize("use, words", [
    (lambda: fedq.check("thm-3.11"), "no claim matches"), (lambda: fedq.check([]), "empty"),
    (lambda: fedq.check(lambda path, judge: None), "@fedq.claim"), (lambda: fedq.check(short, trace=[]), "`trace`"),
    (lambda: fedq.check(short, agents=0), "`agents`"), (lambda: fedq.check(short, horizon=2), "`mdp`"),
    (lambda: fedq.check(fedq.claim("EQ-4")(short.function), "eq-*"), "two claims"),
    (lambda: fedq.check(cubes, at={"m": 1}), "needs n"), (lambda: bool(fedq.check(cubes)["cubes"]), "acceptable"),
    (lambda: fedq.check(cubes)["cubes"].plot(), "no ladder")])
def test_bad_arguments(use, words):
    with pytest.raises((TypeError, fedq.InputError), match=words):
        use()
