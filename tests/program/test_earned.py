"""No pass on part of the evidence, no guessed value, and no lost work."""
import json
import pathlib
import re
import subprocess
import xml.etree.ElementTree as xml

import jsonschema
import pytest
from conftest import BUILD, SOURCE, TINY, refusal, result, shell

TABLE = {"0": {"0": [[1.0, 1, 0, False]]}, "1": {"0": [[1.0, 1, 1, True]]}}


def test_a_check_that_judges_nothing_or_leaves_a_named_claim_open_fails():
    on_model = f"--mdp {TINY} --episodes 20 --paths 1"
    assert "no claim was judged" in shell(f"fedq check 'rfq-*' {on_model}", 1).stdout
    shell(f"fedq check eq-4 'rfq-s*' {on_model}")
    shell(f"fedq check eq-4 RFQ-step {on_model} --junit out.xml", 1)
    assert xml.parse("out.xml").find("testsuite").get("failures") == "1"
    assert all(case.get("time") for case in xml.parse("out.xml").iter("testcase"))


def test_a_verdict_says_how_far_it_looked():
    claim = result(f"fedq check eq-4 --mdp {TINY} --episodes 1e9 --paths 1")["claims"][0]
    assert claim["up_to"]["episodes"] >= 1e9 and not any(finding["cut_paths"] for finding in claim["findings"])
    cut = result(f"fedq check eq-13 --mdp {TINY} --algorithm ucb-hoeffding --numbers exact --episodes 900", 1)
    assert (cut["claims"][0]["verdict"], cut["claims"][0]["up_to"]) == ("undecided", {"rounds": 800, "episodes": 800})


@pytest.mark.parametrize("numbers, verdict", [("exact", "holds"), ("double", "undecided")])
def test_a_rounded_bonus_refutes_nothing_on_a_trace(numbers, verdict):
    shell(f"fedq simulate riverswim:S=2,H=2 --agents 2 --episodes 5 --numbers {numbers} --c 1e-6 --trace t")
    assert result("fedq check q-range --trace t", int(verdict != "holds"))["claims"][0]["verdict"] == verdict


def test_a_table_without_a_start_law_has_no_value():
    pathlib.Path("bare.json").write_text(json.dumps(TABLE))
    solved = result("fedq solve bare.json --horizon 1")
    assert solved["v"] == [["0", "1", "0"]] and not solved.keys() & {"value", "g_mdp", "c_st"}
    assert "value" not in shell("fedq solve bare.json --discount 1/2").stdout
    for command in ["export", "simulate", "check --mdp"]:
        assert "give --initial" in refusal(f"fedq {command} bare.json --horizon 1")
    for initial, value in {"1": "1", "0,1": "1/2", "uniform": "1/2"}.items():
        assert result(f"fedq solve bare.json --horizon 1 --initial {initial}")["value"] == value


def test_a_table_with_its_start_law_may_be_a_traces_model():
    model = {"P": TABLE, "initial_state_distrib": [1, 0], "horizon": 1}
    lines = [{"format": "fedq-trace/1", "algorithm": "ucb-hoeffding", "agents": 1, "c": 0, "iota": 1, "mdp": model},
             {"policy": [[0, 0, 0]], "episodes": [[[0, 1]]], "q": [[[0], [1], [1]]]}]
    pathlib.Path("t").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert result("fedq verify t")["verdict"] == "conforms"
    jsonschema.validate(lines[0], schema("fedq-trace-1.json"))


def test_a_report_is_written_without_gnuplot():
    shell(f"PATH={BUILD} fedq check eq-75 --report out")
    assert "No plot: gnuplot" in pathlib.Path("out/index.html").read_text()


def test_a_standard_stream_is_known_under_any_name():
    shell(f"fedq export {TINY} > m.json; cp m.json m.old; fedq simulate m.json --episodes 9 --csv rounds")
    for command in ["simulate - --trace m.json < m.json", "simulate m.json --trace - --csv /dev/stdout"]:
        assert "already reads or writes" in refusal("fedq " + command)
    shell("cmp m.json m.old")
    for target in ["/dev/stdout > f", "f > f", "/dev/fd/1 | cat > f", "/dev/stderr 2> f"]:
        shell(f"fedq simulate m.json --episodes 9 --csv {target}; cmp f rounds")
    shell("echo kept > f; fedq simulate m.json --episodes 9 --csv /dev/fd/3 3>> f; echo kept | cat - rounds | cmp - f")


@pytest.mark.parametrize("run", [f"eq-4 --mdp {TINY} --episodes 30", "eq-75", "eq-13 --episodes 3", "eq-4 --trace t",
                                 "rfq-bounded --case coin/worst/M=6/B=1/T=40 --samples 50"])
def test_save_always_leaves_a_script_that_runs(run):
    shell(f"fedq simulate {TINY} --episodes 9 --trace t; fedq check {run} --save found")
    assert " holds " in shell("cd found; bash *.sh").stdout


def test_save_is_refused_before_the_work_if_it_cannot_be_done():
    assert "cannot be read again" in refusal("fedq check --trace - --save found")
    assert "folder cannot be made" in refusal("touch file; fedq check --save file")


def test_every_model_that_a_report_names_can_be_exported():
    claims = result("fedq check eq-3 rfq-alpha")["claims"]
    for name in {re.sub(r"/[a-z]+/M=.*", "", finding["case"]) for claim in claims for finding in claim["findings"]}:
        is_discounted = name.startswith(("random:S", "riverswim:S", "forest"))
        shell(f"fedq export {name}" + (" --horizon 1" if is_discounted else ""))


def test_a_pattern_in_square_brackets_is_a_pattern():
    assert [claim["id"] for claim in result("fedq claims '[l]emma-e.1[ab]'")["claims"]] == ["lemma-e.1a", "lemma-e.1b"]
    assert "no claim matches" in refusal("fedq claims '[]'")
    assert "no option" in refusal("fedq claims --jason")


def test_fast_math_does_not_compile():
    compiler = json.loads((BUILD / "compile_commands.json").read_text())[0]["command"].split()[0]
    done = subprocess.run([compiler, "-std=c++20", "-ffast-math", "-fsyntax-only", "-xc++", f"-I{SOURCE}/include",
                           SOURCE / "include/fedq/number/bracket.hpp"], capture_output=True, text=True)
    assert done.returncode != 0 and "IEEE" in done.stderr


def schema(name):
    return json.loads((SOURCE / "tests/vectors/schemas" / name).read_text())


MODEL = {"rewards": [[0]], "transitions": [[[1]]]}


@pytest.mark.parametrize("model", [
    MODEL, TABLE, {"P": TABLE, "initial_state_distrib": {"1": 1}}, MODEL | {"horizon": "2", "name": 7, "comment": []},
    MODEL | {"axes": "action, state, next", "rewards": [[" 1 / 3 "]], "transitions": [[{"0.0": "1e0"}]]}])
def test_the_schema_takes_each_model_that_the_reader_does(model):
    pathlib.Path("m").write_text(json.dumps(model))
    shell("fedq solve m --horizon 2")
    jsonschema.validate(model, schema("fedq-mdp-1.json"))


@pytest.mark.parametrize("entry", ["nan", "-Infinity", "NA", None, float("inf")])
def test_the_schema_takes_a_table_that_is_not_finite(entry):
    line = {"policy": [["0"]], "counts": [[[{"0": 1.0}]]], "q": [[[entry]]], "v": [[entry]]}
    jsonschema.validate(line, schema("fedq-trace-1.json"))
