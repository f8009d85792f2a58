import pytest
from conftest import TINY, refusal, shell

RUNS = [f"simulate {TINY} --paths 7", f"simulate {TINY} --paths 2 --episodes 50 --numbers exact --json",
        "simulate forest --discount 1/2 --paths 5 --byzantine 1", "check 'rfq-t*' eq-43 eq-75 --seed 3",
        f"check 'lemma-f.1*' regret-gaps --mdp {TINY} --episodes 300 --delta 1/10 --json"]


@pytest.mark.parametrize("run", RUNS)
def test_shards_under_gnu_parallel_and_any_jobs_give_the_same_bytes(run):
    whole = shell(f"fedq {run}").stdout
    assert shell(f"fedq {run} --jobs 1").stdout == shell(f"fedq {run} --jobs 5").stdout == whole
    shell(f'parallel --will-cite "fedq {run} --shard {{}}/3 > {{}}.shard" ::: 1 2 3')
    assert shell("fedq merge 3.shard 1.shard 2.shard").stdout == whole


def test_merge_refuses_a_set_that_does_not_add_up():
    for name, options in {"a": "1/2", "b": "2/2", "seed": "2/2 --seed 1", "third": "2/3", "model": "2/2 --initial 0"}.items():
        shell(f"fedq simulate {TINY} --paths 4 --shard {options} > {name}")
    shell("head -n 2 b > cut; sed 's/\"rounds\":/&1/' b > edited; cat a b > joined; sed 's/$/\\r/' b > windows")
    assert shell("fedq merge a windows").stdout == shell("fedq merge a b").stdout
    for files, message in {"a": "shard 2/2 is missing", "a b a": "both shard 1/2", "a seed": "--seed", "a third": "shards", "a model": "--initial",
                           "a cut": "not a whole shard", "a edited": "not a whole shard", "joined": "not a whole shard",
                           "a b --junit x": "does not apply"}.items():
        assert message in refusal(f"fedq merge {files}")
    assert "not a shard" in refusal("""echo '{"checksum":0}' > empty; fedq merge empty""")
    for options, message in {"3/2": "outside the range", "1": "K/N", "1/2 --csv x": "--csv"}.items():
        assert message in refusal(f"fedq simulate {TINY} --shard {options}")
