import csv
import json
import pathlib
import re
import xml.etree.ElementTree as xml
from fractions import Fraction

import pytest
from conftest import TINY, refusal, result, shell

ROBUST = "forest --discount 1/2 --agents 9 --byzantine 2"


def test_solve_prints_exact_values():
    assert result("fedq solve forest --discount 24/25")["v"] == ["46656/625", "48816/625", "51316/625"]
    solved = result("fedq solve riverswim:S=2,H=2")
    assert (solved["value"], solved["min_gap"], solved["g_mdp"], solved["c_st"]) == ("301/500", "1/200", True, "2/5")
    assert solved["policy"] == [[1, 1], [0, 1]] and solved["q"][1] == [["1/200", "0"], ["0", "1"]]
    assert result("fedq solve grid:H=2,N=2,slip=0")["tied"] == {"step": 0, "state": 0}
    assert "tie at step 0, state 0" in shell("fedq solve grid:H=2,N=2,slip=0").stdout
    assert "C_st     2/5" in shell("fedq solve riverswim:S=2,H=2").stdout
    assert "none: every action is optimal" in shell("fedq solve random:S=1,A=1 --discount 0").stdout
    assert "more rows" in shell("fedq solve grid:H=20").stdout
    assert len(result("fedq solve grid:H=60,N=6")["q"]) == 60


def test_export_reads_back_and_states_what_it_assumed():
    assert result(f"fedq export {TINY} | fedq solve -") == result(f"fedq solve {TINY}")
    pathlib.Path("table.json").write_text('{"0": {"0": [[1.0, 0, 5, true]]}}')
    assert "added state" in shell("fedq export table.json --horizon 2 --initial uniform").stderr
    assert result("fedq solve table.json --horizon 2 --rescale-rewards --initial 0")["value"] == "1"
    assert "added state" in shell("fedq simulate table.json --horizon 2 --rescale-rewards --initial 0").stdout


def test_simulate_prints_a_line_per_path():
    lines = [json.loads(line) for line in shell(f"fedq simulate {TINY} --episodes 1e4 --paths 3 --json").stdout.splitlines()]
    assert [line["path"] for line in lines] == [0, 1, 2] and len({line["regret"] for line in lines}) == 3
    assert all(line["episodes"] >= 20000 and line["scalars"] == line["rounds"] * 48 for line in lines)
    assert lines[2] == result(f"fedq simulate {TINY} --episodes 1e4 --path 2")
    assert lines[0] != result(f"fedq simulate {TINY} --episodes 1e4 --seed 1")
    exact = result(f"fedq simulate {TINY} --episodes 1e4 --numbers exact")
    assert float(Fraction(exact["regret"])) == pytest.approx(lines[0]["regret"])
    assert result(f"fedq simulate {TINY} --algorithm ucb-bernstein --max-rounds 5000")["rounds"] == 5000


def test_simulate_enumerates_a_tiny_case():
    command = "fedq simulate random:H=1,S=2,A=2 --sampler exhaustive --agents 1 --episodes 12"
    law = result(command)
    assert sum(map(Fraction, law["rounds_law"].values())) == 1 and law["optimism_fails"] == "0"
    assert f"{float(Fraction(law['expected_regret'])):.10g}" in shell(command).stdout


def test_simulate_runs_robust_fed_q():
    line = result(f"fedq simulate {ROBUST} --algorithm robust-fed-q --samples 1e6 --attack nan")
    assert line["rounds"] == 33 and 0 < line["error"] < line["bound"]
    assert Fraction(result(f"fedq simulate {ROBUST} --numbers exact")["error"]) > 0
    broken = f"fedq simulate {ROBUST} --aggregator mean --attack nan"
    assert (result(broken)["error"], result(broken)["bound"]) == ("inf", None)
    assert shell(broken + " --csv -").stdout.endswith(",inf\n")
    assert "not a number" in refusal(broken + " --trace t")


def test_csv_has_a_row_per_round():
    line = result(f"fedq simulate {TINY} --episodes 1e13 --csv rounds.csv")
    rows = list(csv.DictReader(open("rounds.csv")))
    assert len(rows) == line["rounds"] and float(rows[-1]["regret"]) == line["regret"]
    assert (rows[0]["trigger_type"], rows[0]["trigger_visits"]) == ("1", "0") and rows[-1]["trigger_type"] in "34"
    assert min(float(row["least_error"]) for row in rows) > 0
    shell(f"fedq simulate {TINY} --episodes 50 --paths 2 --numbers exact --csv rounds.csv")
    assert {row["path"] for row in csv.DictReader(open("rounds.csv"))} == {"0", "1"}
    assert shell(f"fedq simulate {ROBUST} --csv -").stdout.splitlines()[1].startswith("0,1,")


@pytest.mark.parametrize("run", [
    f"{TINY} --episodes 1e15", f"{TINY} --algorithm fedq-bernstein --numbers exact --episodes 300",
    f"{TINY} --algorithm ucb-hoeffding --episodes 500", f"{TINY} --starts adversarial --speeds 1,3,2 --episodes 900",
    f"{ROBUST} --attack huge", f"{ROBUST} --numbers exact --attack nan"])
def test_our_traces_verify_and_break_no_claim(run):
    shell(f"fedq simulate {run} --trace - | tee run.jsonl | fedq verify -")
    claims = json.loads(shell("fedq check 'eq-4*' 'lemma-f*' 'lemma-e.1*' 'rfq-b*' --trace run.jsonl --json || true").stdout)["claims"]
    assert all(claim["acceptable"] for claim in claims)
    assert "promises" in refusal("head -n 5 run.jsonl | fedq verify -")


def test_verify_reports_a_divergence():
    shell(f"fedq simulate {TINY} --episodes 100 --c 2 --trace run.jsonl")
    shell("""sed '1s/"c":"2"/"c":"1"/' run.jsonl > wrong.jsonl""")
    found = result("fedq verify wrong.jsonl --junit out.xml", 1)
    assert found["verdict"] == "diverges" and found["rules"]["update"] == "diverges" and found["rules"]["trigger"] == "conforms"
    assert {"rule", "round", "step", "state", "action", "expected", "found", "hint", "inputs"} <= found["divergences"][0].keys()
    assert [case.get("name") for case in xml.parse("out.xml").iter("testcase") if case.find("failure") is not None] == ["update"]
    assert "update diverges in round 1" in shell("fedq verify wrong.jsonl", 1).stdout
    shell("""sed 's/,"q":.*/}/' run.jsonl > bare.jsonl""")
    assert result("fedq verify bare.jsonl", 1)["verdict"] == "incomplete"


def test_check_refutes_a_small_bonus_and_the_replay_fails_too():
    claim = result("fedq check lemma-f.1-lower --c 0.001 --save found", 1)["claims"][0]
    assert claim["verdict"] == "refuted" and "failure rate" in claim["reason"]
    assert "confirmed exactly" in claim["counterexample"]["what"] and claim["counterexample"]["path"]
    assert claim["counterexample"]["what"] in shell("bash found/lemma-f.1-lower.sh", 1).stdout
    shell("fedq solve found/lemma-f.1-lower.json")


def test_every_erratum_replays():
    """Those of Table 1 are outgrown, and so have no single counterexample."""
    for claim in result("fedq check '[!t]*-unguarded' eq-43 lemma-d.2b")["claims"]:
        replayed = result(claim["counterexample"]["command"])["claims"][0]
        assert replayed["verdict"] == "refuted", claim["id"]


def test_check_on_a_model_says_why_a_claim_is_open():
    command = "fedq check eq-4 'thm-3.[3]' 'emp-sqrt-?' 'rfq-ste?' --mdp grid:H=2,N=2 --episodes 200"
    report = result(command + " --junit out.xml")
    assert [(claim["verdict"], bool(claim["reason"])) for claim in report["claims"]] == [("holds", False)] + 3 * [("vacuous", True)]
    assert report["tuning"] == {"episodes": "200"} and xml.parse("out.xml").find("testsuite").get("skipped") == "3"
    shell(command + " --strict", 1)
    assert result("fedq check x5-error --mdp forest --discount 1/2 --delta 1/4 --samples 1e6")["claims"][0]["verdict"] == "holds"
    assert result("fedq check rfq-step --algorithm robust-fed-q --agents 12 --byzantine 1 --paths 1 --attack flip --c1 2")["claims"][0]["cases"] > 0
    assert result("fedq check eq-13 --algorithm ucb-hoeffding --episodes 20 --numbers exact")["claims"][0]["verdict"] == "holds"


def test_search_gives_a_worst_case_that_replays_and_the_least_c():
    found = result(f"fedq check x1-optimism --search --mdp {TINY} --agents 1 --episodes 1e4 --delta 1/2 --algorithm fedq-hoeffding --numbers double")
    claim = found["claims"][0]
    assert claim["tightest"] > claim["findings"][0]["tightest"]
    assert result(claim["worst_case"]["command"])["claims"][0]["tightest"] == pytest.approx(claim["tightest"])
    assert 0 < found["least_c"][0]["least_c"] < found["least_c"][0]["proved_c"]
    assert "worst case" in shell("fedq check rfq-unrolled --search --mdp forest --discount 1/2 --samples 100 --numbers exact").stdout


def test_claims_lists_ids_sources_and_statements():
    listed = result("fedq claims")["claims"]
    assert len({claim["id"] for claim in listed}) == len(listed) and all(claim["source"] and claim["statement"] for claim in listed)
    assert "sure given the event E4" in shell("fedq claims lemma-5.3").stdout


def test_report_keeps_a_file_name_as_text():
    shell(f"fedq export {TINY} > '<b>&.json'; fedq check eq-4 --mdp '<b>&.json' --episodes 99 --paths 2 --report out")
    page = pathlib.Path("out/index.html").read_text()
    assert "<b>" not in page and "&lt;b&gt;&amp;.json" in page and not re.search(r'(src|href)="(?!data:|#)', page)


def test_reproduce_writes_every_figure_three_ways():
    shell("fedq reproduce all --paths 1")
    names = {path.stem for path in pathlib.Path("all").glob("*.csv")}
    assert len(names) == 15 and pathlib.Path("all/index.html").read_text().split("<h2>Claims")[0].count("<figure>") == 15
    for name in names:
        xml.parse(f"all/{name}.svg")
        assert pathlib.Path(f"all/{name}.pdf").read_bytes().startswith(b"%PDF")
        assert all(float(row["p10"]) <= float(row["median"]) <= float(row["p90"]) for row in csv.DictReader(open(f"all/{name}.csv")))
    shell("fedq reproduce a --figure figure-3 --jobs 1; sleep 1; fedq reproduce b --figure figure-3 --jobs 4; diff -r a b")


@pytest.mark.parametrize("command, message", [
    ("", "give a command"), ("frobnicate", "frobnicate"), ("solve", "MDP"), (f"solve {TINY} extra", "extra"),
    ("solve missing.json", "missing.json: no such file"), ("solve forest --discount 1", "not in [0, 1)"),
    ("check lemma-9", "no claim matches"), ("check --effort lots", "--effort: \"lots\" is not one of quick, full"),
    ("check --horizon 2", "without --mdp"), ("check --tolerance 0", "without --trace"), ("check --trace t --c 1", "--c does not apply"),
    ("check --trace t --tolerance 2", "tolerance"), ("check --sampler step", "leap"), ("check --case lottery", "nearest known"),
    ("check eq-4 --at H=1", "one arithmetic claim"), ("check eq-75 --at t=1", "needs H"), ("check eq-75 --at H=1,t=1", "not a parameter"),
    ("check eq-4 --paths 1e9", "--shard"), ("check eq-75 --junit ''", "empty"), ("claims --json --markdown", "together"),
    (f"check eq-4 --mdp {TINY} --sampler exhaustive --episodes 1 --path 99", "no path 99"),
    ("check rfq-step --mdp forest --discount 0.99999 --allow-long", "too long to record"),
    ("check --mdp random:S=100,A=3 --discount 0.99 --agents 1000", "--allow-long"),
    (f"simulate {TINY} --agents two", "--agents: \"two\" is not a number"), (f"simulate {TINY} --agents 1 --agents 2", "--agents"),
    (f"simulate {TINY} --episodes 1e16", "outside the range"), (f"simulate {TINY} --samples 9", "robust-fed-q"),
    (f"simulate {TINY} --algorithm robust-fed-q", "--discount G"), (f"simulate {ROBUST} --algorithm ucb-hoeffding", "--horizon H"),
    (f"simulate {ROBUST} --c 1", "--c does not apply"), (f"simulate {ROBUST} --buckets 4", "nearest valid number is 5"),
    (f"simulate {TINY} --paths 2 --trace t", "one path"), (f"simulate {TINY} --paths 2 --path 1", "together"),
    (f"simulate {TINY} --sampler exhaustive --numbers double", "always exact"), (f"simulate {TINY} --speeds 1,0", "--speeds"),
    ("simulate forest:H=2", "--rescale-rewards"), (f"simulate {TINY} --sampler step --episodes 1e15", "--sampler leap"),
    ("simulate random:H=9,S=5,A=3 --agents 10 --episodes 1e9 --numbers exact", "--numbers double"),
    ("simulate riverswim:H=2000 --episodes 1e12", "--max-rounds"), (f"simulate {TINY} --sampler exhaustive", "too many"),
    ("simulate forest --discount 0.999999999 --samples 1e15", "--allow-long"), ("reproduce out --figure 9", "figure-1")])
def test_a_bad_command_gets_one_message(command, message):
    assert message in refusal("fedq " + command)
