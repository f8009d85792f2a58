"""check --waive, and check on many traces."""
import pathlib
import shutil

from conftest import TINY, refusal, result, shell

OPTIMISM = "lemma-f.1-lower"


def claims_of(command: str, status: int = 0) -> dict:
    return {claim["id"]: claim for claim in result(command, status)["claims"]}


def write_traces(count: int, options: str = "", prefix: str = "t") -> None:
    shell(f"for i in $(seq {count}); do fedq simulate {TINY} --agents 2 --episodes 60 --delta 1/2 {options} "
          f"--seed $i --trace {prefix}$i.jsonl; done")


def test_every_output_says_what_was_waived() -> None:
    command = f"fedq check eq-4 'lemma-e.1[c]' 'thm-3.[1]' --mdp {TINY} --algorithm ucb-hoeffding --episodes 100"
    assert claims_of(command + " --paths 2", 1)["eq-4"]["verdict"] == "vacuous"
    command += " --paths 2 --waive"
    claims = claims_of(command, 1)
    assert (claims["eq-4"]["verdict"], claims["eq-4"]["waived"]) == ("refuted", ["the trigger (4)"])
    assert claims["thm-3.1"]["first_broken"] == ["eq-4"]
    assert "with hypotheses waived" in shell(claims["eq-4"]["counterexample"]["command"], 1).stdout
    text = shell(command + " --junit j.xml --report page --save saved", 1).stdout
    assert "its proof breaks first at eq-4" in text
    for output in [text] + [pathlib.Path(name).read_text() for name in ("j.xml", "page/index.html", "saved/eq-4.tex")]:
        assert "waived: the trigger (4)" in output


def test_many_traces_settle_a_probability() -> None:
    write_traces(14)
    claim = claims_of(f"fedq check --trace t*.jsonl {OPTIMISM}")[OPTIMISM]
    assert (claim["verdict"], claim["paths"], claim["reason"]) == ("holds", 14, "")
    few = claims_of(f"fedq check {OPTIMISM} --trace t1.jsonl --trace t2.jsonl")[OPTIMISM]
    assert few["paths"] == 2 and few["reason"].startswith("only")


def test_many_traces_refute_and_the_replay_names_a_failing_one() -> None:
    write_traces(24, "--c 0")
    claim = claims_of(f"fedq check {OPTIMISM} --trace t*.jsonl", 1)[OPTIMISM]
    assert claim["verdict"] == "refuted"
    replay = claim["counterexample"]["command"]
    assert claim["counterexample"]["what"].split(" in ")[-1] in replay
    assert claims_of(replay, 1)[OPTIMISM]["verdict"] == "violated"


def test_copies_and_starts_of_a_run_are_one_path() -> None:
    for options, status, verdict in (("", 0, "holds"), ("--c 0", 1, "violated")):
        write_traces(1, options)
        for copy in range(25):
            shutil.copy("t1.jsonl", f"copy{copy}.jsonl")
        write_traces(1, options + " --max-rounds 9", "short")
        report = result(f"fedq check {OPTIMISM} --trace *.jsonl", status)
        assert (report["claims"][0]["verdict"], report["claims"][0]["paths"]) == (verdict, 1)
        assert report["claims"][0]["reason"] and "26 of the traces repeat" in report["notes"][0]


def test_other_settings_form_other_cases_and_bad_words_are_refused() -> None:
    write_traces(2)
    write_traces(1, "--c 3", "other")
    assert [case["paths"] for case in claims_of("fedq check eq-4 --trace *.jsonl")["eq-4"]["findings"]] == [1, 2]
    assert "neither a claim nor a file" in refusal("fedq check --trace t1.jsonl t9.jsonl")
    assert "must be a file" in refusal("fedq check --trace t1.jsonl --trace -")
    before = pathlib.Path("t2.jsonl").read_text()
    refusal("fedq check eq-4 --trace t1.jsonl t2.jsonl --junit t2.jsonl")
    assert pathlib.Path("t2.jsonl").read_text() == before
