"""Ladders, as the program reports them."""
from conftest import result, shell


def test_json_gives_each_ladder_with_its_band():
    claim = result("fedq check rfq-speedup")["claims"][0]
    ladders = {ladder["parameter"]: ladder for ladder in claim["ladders"]}
    assert claim["verdict"] == "holds" and set(ladders) == {"M", "T", "1/(1-gamma)"}
    for ladder in ladders.values():
        assert ladder["low"] < ladder["slope"] < ladder["high"] and ladder["trend"] == "bounded"
        assert len(ladder["rungs"]) >= 3
    assert abs(ladders["M"]["left"] + 0.5) < 0.1 and abs(ladders["M"]["order"] + 0.5) < 1e-9


def test_a_length_of_ones_own_leaves_the_ladders_out_and_says_so():
    assert "no ladder was climbed" in shell("fedq check rfq-speedup --samples 1e9 --paths 700").stdout


def test_the_table_shows_the_ladder_that_outgrew_a_claim():
    lines = shell("fedq check table-1-ucbvi-code-regret").stdout.split("exponents:")[1].splitlines()
    assert "ln T" in lines[1] and "+1" in lines[2]
