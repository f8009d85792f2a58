"""What a referee reads and rechecks: cases, sides, points and saved counterexamples."""
import json
import pathlib
import re

import pytest
from conftest import TINY, refusal, result, shell

SMALL = f"--mdp {TINY} --algorithm fedq-hoeffding --agents 3 --numbers double --delta 1/50"


def test_one_claim_lists_its_cases_and_names_its_sides() -> None:
    command = f"fedq check lemma-5.1-count {SMALL} --episodes 1e12 --paths 2"
    claim = result(command)["claims"][0]
    finding, = claim["findings"]
    assert finding["sizes"]["M"] == 3 and list(finding["sizes"]) == ["H", "S", "A", "M"]
    assert (finding["delta"], finding["allowance"], finding["paths"], finding["failures"]) == (0.02, 0.06, 2, 0)
    sides = claim["tightest_sides"]
    assert sides["right"]["name"] == "C_min"
    assert sides["left"]["value"] / sides["right"]["value"] == pytest.approx(claim["tightest"])
    text = shell(command + " --report page").stdout
    assert re.search(r"M=3 +\S+ episodes +0.02 +0.06 +2 +0 +\S+ +holds", text) and "against C_min" in text
    assert "<td>0.02<td>0.06<td>2<td>0<td>" in pathlib.Path("page/index.html").read_text()


def test_the_ratio_of_optimism_follows_the_bonus_and_not_the_length() -> None:
    def ratio(c: str) -> float:
        run = "--mdp random:H=2,S=2,A=2,seed=1 --algorithm fedq-hoeffding --agents 2 --numbers double --episodes 1e12"
        return float(result(f"fedq check lemma-f.1-lower {run} --path 0 --c {c}")["claims"][0]["tightest"])
    assert 0 < 3 * ratio("4") < ratio("0.4") < 0.9


def test_arithmetic_says_how_much_of_its_box_it_tried() -> None:
    assert re.search(r"eq-75 +holds.* \d+ of 1000000 points", shell("fedq check eq-75").stdout)
    assert "H=2000000 is outside the stated range, H from 1 to 1000000" in shell("fedq check eq-75 --at H=2e6").stdout
    claim = result("fedq check lemma-e.2e --at H=1,t=3,k=16 --save found", 1)["claims"][0]
    assert claim["points"]["outside"] and "outside the stated range" in claim["reason"]
    assert r"{}t & 3 \\" in pathlib.Path("found/lemma-e.2e.tex").read_text()
    assert "& 11/4 " in pathlib.Path("found/lemma-e.2e.tex").read_text()
    assert "undefined there" in refusal("fedq check eq-22 --at y=1,j=1,k=8")


def test_every_arithmetic_claim_answers_or_refuses_far_outside_its_box() -> None:
    for claim in result("fedq claims")["claims"]:
        box = [m.groups() for text in claim["conditions"] if (m := re.fullmatch(r"(\w+) from (-?\d+) to \d+", text))]
        for name, _ in box:
            for far in (-2**63, -1, 0, 2**63 - 1):
                point = ",".join(f"{other}={far if other == name else least}" for other, least in box)
                ran = shell(f"timeout 20 fedq check {claim['id']} --at {point} 2>&1; echo $?").stdout
                assert ran[-3:] in ("\n0\n", "\n1\n") or "outside the stated range" in ran, (claim["id"], point)


@pytest.mark.parametrize("claim, options", [
    ("lemma-f.1-lower", "--mdp random:H=2,S=2,A=2,seed=1 --c 0.001 --episodes 200"),
    ("rfq-median-range-unguarded", "")])
def test_a_saved_counterexample_needs_no_seed(claim: str, options: str) -> None:
    shell(f"fedq check {claim} {options} --save found", 1 if options else 0)
    assert result(f"fedq verify found/{claim}.jsonl")["verdict"] == "conforms"
    again = result(f"fedq check {claim} --trace found/{claim}.jsonl", 1 if options else 0)["claims"][0]
    assert again["verdict"] in ("violated", "refuted")
    entry = json.loads(pathlib.Path(f"found/{claim}.jsonl").read_text().splitlines()[-1])["q"]
    while isinstance(entry, list):
        entry = entry[0]
    assert isinstance(entry, str)
    table = pathlib.Path(f"found/{claim}.tex").read_text()
    assert "$Q$ after" in table and "seed" not in table
