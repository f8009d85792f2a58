"""Models with names and unavailable actions, through every command."""
import json
import pathlib

import jsonschema
import pytest
from conftest import SOURCE, refusal, result, shell

# State 0 lacks its first action, and state 1 its last two.
RAGGED = {"rewards": [[None, 0.25, 0.5], [1]], "transitions": [[None, [0.5, 0.5], [0.9, 0.1]], [[0.25, 0.75]]]}
NAMED = {"high": {"go": [[1, "low", 1, False]]}, "low": {"go": [[0.5, "high", 0, False], [0.5, -1, 0, True]],
                                                         "\x1b[2J": [[1, "low", 0, False]]}}


def validate(name, value):
    jsonschema.validate(value, json.loads((SOURCE / "tests/vectors/schemas" / name).read_text()))


def save(model):
    pathlib.Path("m").write_text(json.dumps(model))


def trace_of(options):
    save(RAGGED)
    lines = [json.loads(line) for line in shell(f"fedq simulate m {options} --trace -").stdout.splitlines()]
    for line in lines[:3]:
        validate("fedq-trace-1.json", line)
    return lines


def save_trace(lines):
    pathlib.Path("t").write_text("".join(json.dumps(line) + "\n" for line in lines))


def test_solve_shows_names_as_text():
    save(NAMED)
    table = shell("fedq solve m --discount 1/2").stdout
    assert "high" in table and "go" in table and "\x1b" not in table
    solved = result("fedq solve m --discount 1/2")
    assert (solved["states"], solved["q"][0]) == (["high", "low", "end"], ["8/7", None])


@pytest.mark.parametrize("model", [
    RAGGED, NAMED, {"horizon": 2, "discount": 1, "initial": 0, "rewards": [1], "transitions": [[[1]]]},
    {"next_rewards": [[{"0": 1}, ["-inf"]]], "transitions": [[[1], [1]]], "states": ["only"], "initial": "only"}])
def test_export_and_the_schema_keep_up_with_the_reader(model):
    save(model)
    exported = shell("fedq export m --horizon 2 --initial 0 | tee e").stdout
    assert shell("fedq export e").stdout == exported
    validate("fedq-mdp-1.json", model)
    validate("fedq-mdp-1.json", json.loads(exported))


@pytest.mark.parametrize("algorithm", ["fedq-hoeffding", "fedq-bernstein"])
def test_no_policy_names_an_unavailable_action(algorithm):
    lines = trace_of(f"--horizon 2 --agents 2 --episodes 200 --algorithm {algorithm}")
    played = {(state, action) for line in lines[1:] for step in line["policy"] for state, action in enumerate(step)}
    assert played == {(0, 1), (0, 2), (1, 0)}
    for line in lines[1:]:
        assert line["q"][0][0][0] is None
        line["q"][0][0][0] = 99
    save_trace(lines)
    shell("fedq verify t")
    lines[5]["q"][0][0][1] += 0.01
    save_trace(lines)
    assert "action 1" in shell("fedq verify t", 1).stdout
    lines[3]["policy"][0][0] = 0
    save_trace(lines)
    assert "line 4: the policy plays action 0" in refusal("fedq verify t")


def test_robust_fed_q_samples_no_unavailable_action():
    lines = trace_of("--discount 1/2 --agents 5 --byzantine 1 --samples 500")
    assert all(line["counts"][4][0][0] == {} and line["messages"][4][0][0] is None for line in lines[1:])
    save_trace(lines)
    shell("fedq verify t")
    lines[2]["q"][0][1] += 0.01
    save_trace(lines)
    shell("fedq verify t", 1)


@pytest.mark.parametrize("options", [
    "eq-3 eq-13 eq-54 comm-round --horizon 2 --episodes 50", "rfq-epochs rfq-rounds rfq-message --discount 1/2"])
def test_claims_over_all_actions_hold(options):
    save(RAGGED)
    assert {claim["verdict"] for claim in result(f"fedq check {options} --mdp m")["claims"]} == {"holds"}


@pytest.mark.parametrize("indent", [None, 2])
def test_a_trace_saved_as_one_array_is_called_that(indent):
    pathlib.Path("t").write_text(json.dumps(trace_of("--horizon 1 --episodes 2"), indent=indent))
    assert "one JSON array" in refusal("fedq verify t")


def test_a_key_that_is_a_name_and_another_number_is_refused():
    model = {"horizon": 1, "states": ["1", "2"], "rewards": [[1], [0]], "transitions": [[[1, 0]], [[0, 1]]]}
    for key, value in ("transitions", [[{"1": 1}], [[0, 1]]]), ("initial", {"1": 1}):
        save({**model, key: value})
        assert "ambiguous" in refusal("fedq solve m")
    save({**model, "initial": "2"})
    assert result("fedq export m | fedq solve -")["value"] == result("fedq solve m")["value"] == "0"


def test_a_table_may_be_numbered_from_one():
    save({"2": {"go": [[1, 1, 0, False]]}, "1": {"go": [[1, 2, 1, False]]}})
    assert result("fedq solve m --horizon 1")["states"] == ["1", "2"]
    assert 'start in state 1, called "2"' in shell("fedq solve m --horizon 1 --initial 1").stdout
    save({"1": {"go": [[1, 0, 1, True]]}})
    assert "the table lacks" in refusal("fedq solve m --horizon 1")


def test_rescaling_says_what_the_added_state_pays():
    save({"0": {"0": [[1, 0, -1, True]], "1": [[1, 0, 3, False]]}})
    assert "added state 1 pays 1/4" in shell("fedq solve m --horizon 2 --rescale-rewards").stdout


def test_a_program_is_blamed_for_needing_every_action():
    save(RAGGED)
    message = refusal("fedq simulate m --horizon 2 -- cat")
    assert "program needs every action" in message and "hoeffding" not in message
