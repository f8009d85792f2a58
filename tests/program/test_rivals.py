import json

import pytest

from conftest import SOURCE, result, shell

MODEL = "random:H=3,S=2,A=2,seed=1"
RIVALS = ["fedq-advantage --n0 200", "byzan-ucbvi --byzantine 1 --attack flip", "fed-ucbvi"]


def trace(rival, episodes="1e15"):
    text = shell(f"fedq simulate {MODEL} --agents 4 --episodes {episodes} --algorithm {rival} --trace -").stdout
    return [json.loads(line) for line in text.splitlines()]


def verify(lines, status, options=""):
    with open("run.jsonl", "w") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
    return shell(f"fedq verify run.jsonl {options}", status)


@pytest.mark.parametrize("rival", RIVALS)
def test_a_long_trace_conforms_and_shows_nothing_of_fedq(rival):
    lines = trace(rival)
    assert "c" not in lines[0]
    assert "Case" not in verify(lines, 0).stdout
    assert set(json.loads(verify(lines, 0, "--json").stdout)["updates"]) == {"checked", "unjudged"}


def change_q(line):
    line["q"][0][0][0] += 1e-6


def change_v(line):
    line["v"][1][0] -= 1e-6


def change_policy(line):
    line["policy"][2] = [1 - action for action in line["policy"][2]]


def scale_counts(factor):
    def change(line):
        for row in (row for agent in line["counts"] for step in agent for row in step):
            row.update({state: count * factor for state, count in row.items()})
    return change


@pytest.mark.parametrize("rival", RIVALS)
def test_tampering_is_caught(rival):
    honest = json.dumps(trace(rival, "1e9"))
    for rule, change in [("update", change_q), ("value", change_v), ("policy", change_policy),
                         ("trigger", scale_counts(2)), ("trigger", scale_counts(0))]:
        lines = json.loads(honest)
        change(lines[-2])
        found = json.loads(verify(lines, 1, "--json").stdout)["divergences"]
        (first,) = [each for each in found if each["rule"] == rule]
        assert first["round"] == len(lines) - 2
        assert not first["equation"].startswith("(")
        assert rule == "policy" or "slip" not in first["hint"]  # a wrong action of two is the least


def test_a_trace_gives_the_keys_of_its_algorithm():
    lines = trace("fed-ucbvi", "10")
    assert 'line 1: unknown key "n0"' in verify([lines[0] | {"n0": 5}, *lines[1:]], 2).stderr
    assert 'needs the key "c"' in verify([lines[0] | {"algorithm": "fedq-hoeffding"}, *lines[1:]], 2).stderr
    assert '"alpha"' in verify([lines[0] | {"algorithm": "byzan-ucbvi", "alpha": 0.5}, *lines[1:]], 2).stderr
    del lines[0]["t0"]
    assert 'needs the key "t0"' in verify(lines, 2).stderr


@pytest.mark.parametrize("command", [f"simulate {MODEL}", f"sweep {MODEL} --over episodes=1,2", f"check --mdp {MODEL}"])
def test_an_option_of_another_algorithm_is_refused(command):
    for algorithm, option in [("fed-ucbvi", "--c"), ("byzan-ucbvi", "--iota"), ("fedq-hoeffding", "--n0"),
                              ("fedq-advantage", "--byzantine"), ("byzan-ucbvi", "--buckets")]:
        assert f"{option} does not apply" in shell(f"fedq {command} --algorithm {algorithm} {option} 1", 2).stderr


def test_a_sweep_gives_each_algorithm_its_own_parameters():
    series = json.loads(shell(f"fedq sweep {MODEL} --over byzantine=1,2 --agents 7 --attack spam --c 2 --n0 9 --json "
                              "--paths 2 --algorithm fedq-hoeffding,fedq-advantage,byzan-ucbvi").stdout)["series"]
    shown = [{"c", "n0", "byzantine"} & set(each["points"][1]["settings"]) for each in series]
    assert shown == [{"c"}, {"n0"}, {"byzantine"}]
    fewer, more = (point["rounds"]["median"] for point in series[2]["points"])
    assert min(fewer, more) > 12 * 16  # the requests of one spammer


@pytest.mark.parametrize("rival", RIVALS)
def test_only_claims_about_any_learner_are_judged(rival):
    command = f"fedq check regret-gaps eq-3 eq-4 eq-11 thm-3.1 --mdp {MODEL} --agents 4 --algorithm {rival} --paths 4"
    verdicts = {each["id"]: each["verdict"] for each in result(command, 1)["claims"]}
    assert verdicts.pop("regret-gaps") == verdicts.pop("eq-3") == "holds"
    assert set(verdicts.values()) == {"vacuous"}


def test_a_failure_is_confirmed_and_its_command_keeps_the_parameters():
    command = f"fedq check lemma-f.1-lower --mdp {MODEL} --algorithm fedq-advantage --iota 0 --n0 7 --numbers double"
    output = shell(command, 1).stdout
    (replay,) = [line[line.index("echo "):] for line in output.splitlines() if "| fedq check" in line]
    assert "refuted" in output and "--n0 7" in replay
    assert "refuted" in shell(replay, 1).stdout


@pytest.mark.parametrize("prefix", ["advantage", "byzan-ucbvi", "fed-ucbvi"])
def test_the_vectors_conform_at_a_fine_tolerance(prefix):
    files = list((SOURCE / "tests/vectors").glob(f"{prefix}-*.jsonl"))
    assert len(files) == 2
    for file in files:
        shell(f"fedq verify '{file}' --tolerance 1e-18")


def test_the_csv_has_no_trigger_type_of_fedq():
    rows = shell(f"fedq simulate {MODEL} --algorithm fed-ucbvi --csv -").stdout.splitlines()
    assert len(rows) > 10 and all(row.endswith(",") for row in rows[1:])
