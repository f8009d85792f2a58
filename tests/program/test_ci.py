"""verify --strict, check --expect and the example workflows."""
import json
import pathlib
import re
import shlex
import shutil
import sys
import xml.etree.ElementTree as xml

import pytest
from conftest import SOURCE, refusal, result, shell

CHECK = "fedq check lemma-f.1-lower eq-4 --mdp random:H=2,S=2,A=2,seed=1 --episodes 1000"
EXAMPLES = SOURCE / "docs/examples"


def cases(name, state):
    return [case.get("name") for case in xml.parse(name).iter("testcase") if case.find(state) is not None]


def test_strict_fails_on_each_slip_that_the_trace_is_blind_to():
    verify = f"fedq verify {SOURCE}/tests/vectors/hoeffding-case-1.jsonl --junit out.xml"
    blind = result(verify)["blind_to"]
    tests = [f"exposes {slip['id']}" for slip in blind]
    assert "exposes two-h-squared" in tests and all(slip["name"] and slip["remedy"] for slip in blind)
    assert cases("out.xml", "skipped") == tests and not cases("out.xml", "failure")
    assert result(verify + " --strict", 1)["verdict"] == "conforms"
    assert cases("out.xml", "failure") == tests


def test_robust_fed_q_can_pass_strict():
    shell("fedq simulate random:S=3,A=2,seed=1 --discount 1/2 --agents 15 --byzantine 1 --attack nan --buckets 5 "
          "--trace - | fedq verify - --strict")


def test_only_a_change_for_the_worse_fails():
    shell(f"{CHECK} --json > good.json")
    shell(f"{CHECK} --c 0.001 --json > bad.json", 1)
    assert result(f"{CHECK} --c 0.001 --expect bad.json --junit out.xml")["changes"] == []
    assert cases("out.xml", "skipped") == ["lemma-f.1-lower"] and not cases("out.xml", "failure")
    assert [change["worse"] for change in result(f"{CHECK} --expect bad.json")["changes"]] == [False]
    changes = result(f"{CHECK.replace(' eq-4', '')} --c 0.001 --expect good.json --junit out.xml", 1)["changes"]
    assert changes == [{"id": "lemma-f.1-lower", "was": "holds", "is": "refuted", "worse": True},
                       {"id": "eq-4", "was": "holds", "is": None, "worse": True}]
    assert cases("out.xml", "failure") == ["lemma-f.1-lower", "eq-4"]


def test_shards_are_compared_when_they_are_merged():
    shell(f"{CHECK} --json > good.json")
    assert "fedq merge" in refusal(f"{CHECK} --shard 1/1 --expect good.json")
    shell(f"{CHECK} --c 0.001 --shard 1/1 > shard")
    assert "1 for the worse" in shell("fedq merge shard --expect good.json", 1).stdout


def test_a_trimmed_file_from_windows_is_read_and_never_overwritten():
    text = json.dumps({"claims": [{"id": "eq-4", "verdict": "holds"}]}, indent=2)
    pathlib.Path("old.json").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "lemma-f.1-lower is new: holds" in shell(f"{CHECK} --expect old.json").stdout
    assert "old.json" in refusal(f"{CHECK} --expect old.json --junit old.json")
    assert "--strict" in refusal(f"{CHECK} --expect old.json --strict")


@pytest.mark.parametrize("text, cause", [
    ("", "JSON"), ("claim verdict\n", "JSON"), ("[]", "object"), ('{"verdict": "conforms"}', "claims"),
    ('{"claims": []}', "claims"), ('{"claims": [{"id": "eq-4"}]}', "verdict"),
    ('{"claims": [{"id": "eq-4", "verdict": "fine"}]}', "none of holds"),
    ('{"claims": [{"id": "a", "verdict": "holds"}, {"id": "a", "verdict": "holds"}]}', "twice")])
def test_any_other_file_is_refused(text, cause):
    pathlib.Path("old.json").write_text(text)
    message = refusal(f"{CHECK} --expect old.json")
    assert "old.json" in message and cause in message and "--expect takes" in message


def commands(path):
    """The fedq commands of a file that end in the adapter, each on one line."""
    found = re.findall(r"fedq (?:drive|check) --(?:algorithm|waive) .*?adapter\.py", path.read_text(), re.S)
    return [" ".join(command.split()).replace("python3", shlex.quote(sys.executable)) for command in found]


def test_the_workflows_pass_an_honest_learner_and_fail_a_faulty_one():
    drive, check = commands(EXAMPLES / "github-workflow.yml")
    assert commands(EXAMPLES / "gitlab-ci.yml") == [drive, check]
    for name in ("adapter.py", "numpy_fedq.py"):
        shutil.copy(EXAMPLES / name, name)
    shell(commands(SOURCE / "docs/ci.md")[0] + " > expected.json")
    shell(f"{drive} && {check}")
    assert not cases("drive.xml", "failure") and not cases("check.xml", "failure")
    adapter = pathlib.Path("adapter.py")
    adapter.write_text(adapter.read_text().replace("dumps(answer)", 'dumps(answer | {"limits": [[1] * len(row) '
                                                   'for row in answer["limits"]]})'))
    shell(drive, 1)
    shell(check, 1)
    assert cases("drive.xml", "failure") and "eq-4" in cases("check.xml", "failure")
