"""Claims in Python are judged as those in C++ are, and no slip of the language turns into a pass."""

import gc
import math
import signal
import sys
import threading
import traceback
import weakref
from fractions import Fraction

import numpy as np
import pytest
from judging import DOUBLES, ONE, RIVER, judged

import fedq


def test_a_twin_of_a_built_in_claim_gets_its_numbers():
    @fedq.claim("twin", hypotheses=["greedy", "every_table", "has_gap"], given="optimism")
    def twin(path, judge):
        wrong = path.blocks[path.blocks.gap > 0]
        judge.at_most(wrong.gap, wrong.error)

    report = fedq.check(twin, "gap-clip", mdp="riverswim:S=3,H=3", episodes=10**6, paths=3)
    mine, theirs = report["twin"], report["gap-clip"]
    assert mine.verdict == theirs.verdict == "holds"
    assert (mine.tightest, mine.tightest_at, mine.paths) == (theirs.tightest, theirs.tightest_at, theirs.paths)
    assert twin.conditions == fedq.claims()["gap-clip"].conditions


def test_the_columns_agree_with_each_other():
    def identities(path, judge):
        f, b, r, v, c = path.facts, path.blocks, path.rounds, path.visits, path.choices
        judge.equal(b.visits.cumsum(by=b.triple), b.after)
        judge.equal(b.before + b.visits, b.after)
        judge.equal((b.step * f.S + b.state) * f.A + b.action, b.triple)
        judge.equal(b.triple // f.A, b.cell)
        judge.equal(b.q_before - f.q_star[b.triple], b.error)
        judge.equal(f.v_star[b.cell] - b.q_star, b.gap)
        judge.equal(b.q_after[b.previous][b.previous >= 0], b.q_before[b.previous >= 0])
        judge.equal(b.carried + b.noise + b.bonus, b.q_after - b.q_star)
        judge.at_most(b.most, b.visits)
        judge.equal(v.count.sum(by=v.block), b.visits)
        judge.equal([b.triple[v.block].sum(), b.round[v.block].sum()], [v.triple.sum(), v.round.sum()])
        onward = v[v.step < f.H - 1]
        judge.equal(b.cell[onward.next_block], onward.next_cell)
        judge.equal(onward[onward.round == 1].next_value, f.H)
        judge.equal(v.agent.max() + 1, f.M)
        judge.equal(r.episodes.cumsum(), r.total_episodes)
        judge.equal([r[-1].total_episodes, b.visits.sum(), r[-1].round], [path.episodes, path.steps, len(r)])
        judge.equal(fedq.where(r.policy[1:] != r.policy[:-1], 1, 0).sum(), path.switches)
        judge.equal(path.numbers_sent, 6 * f.H * f.S * f.M * len(r))
        judge.equal(c.triple[(b.round - 1) * f.H * f.S + b.cell], b.triple)
        judge.equal((r.episodes[c.round - 1] * c.occupancy * f.gap[c.triple]).sum(), path.regret)
        judge.equal(c.cell, c.step * f.S + c.state)
        judge.at_most(path.regret, path.worst_regret)
        q, values = path.q_revisions, path.v_revisions
        judge.equal([q.value.sum(), q.index.sum()], [b.q_after.sum(), b.triple.sum()])
        judge.equal(values.index, values.step * f.S + values.state)
        judge.at_most(values.value, f.H)
        judge.equal([f.H, f.S, f.A, f.L, f.i0, f.t0, f.c, f.iota, f.delta], [3, 3, 2, 12, 48, 600, 2, 1, "1/10"])
        judge.equal([f.t1, f.value, f.min_gap], [686, solution.value, solution.min_gap])
        judge.equal([f.p_star.sum(), f.reward.max()], [3, 1])
        judge.below(abs(f.paper_iota - fedq.log(36 * 6860)), "1e-12")

    solution = fedq.solve(fedq.load("riverswim:S=3,H=3"))
    result = judged(identities, {**RIVER, "episodes": 100, "numbers": "exact", "c": 2, "iota": 1, "delta": "1/10"})
    assert result.verdict == "holds", result
    assert judged(lambda path, judge: judge.equal(path.facts.c_st, 1), {**ONE, "mdp": "flat:H=2,S=1,A=2,gap=1/2"}).cases


def test_a_failure_names_its_row_and_is_shrunk():
    def q_falls(path, judge):
        again = path.blocks[path.blocks.before > 0]
        judge.part("second visits").sides("Q after", "Q before").at_most(again.q_after, again.q_before)

    found = judged(q_falls, {**DOUBLES, "c": "1/100", "iota": 1}).counterexample
    assert found.where.startswith("second visits, round ") and ", action " in found.where
    assert found.what.endswith("confirmed exactly") and found.left > found.right and found.left.is_exact
    assert found.mdp.states * found.mdp.horizon < 9 and found.story


@pytest.mark.parametrize("compare, place", [
    (lambda b, judge: judge.at_most(b.after, 4), "round 5, step 0, state 0, action 0"),
    (lambda b, judge: judge.below(b.after[b.step == 1], 3), "round 3, step 1, state 0, action 0"),
    (lambda b, judge: judge.require(b[3:].after < 2, "one visit"), "round 2, step 1, state 0, action 0"),
    (lambda b, judge: [judge.at_most(row.after, 1) for row in b], "round 2, step 0, state 0, action 0"),
    (lambda b, judge: judge.at(b[1]).equal(1, 2), "round 1, step 1, state 0, action 0"),
    (lambda b, judge: judge.at_most_attained([1, 2, 3], 2), "row 2"),
    (lambda b, judge: judge.at_most(np.arange(9000) // 7777 * 5 + 1, 2), "row 7777"),
    (lambda b, judge: judge.at_most_from(1, b.after.max(), 2), "")])
def test_places(compare, place):
    def check(path, judge):
        compare(path.blocks, judge)

    result = judged(check, {"mdp": "flat:H=2,S=1,A=2,gap=1/2", "algorithm": "fedq-hoeffding", "agents": 1,
                            "episodes": 8, "numbers": "exact", "path": 0})
    assert result.verdict == "refuted" and result.counterexample.where == place


def test_the_tightest_row_of_long_columns():
    def check(path, judge):
        for rows in range(20_000, 300_000, 40_000):
            judge.at_most(fedq.where(fedq.Real(np.arange(rows)) == 123_456, 3, 1), 4)

    result = judged(check, ONE)
    assert result.tightest == 0.75 and result.tightest_at.endswith("row 123456")


def test_a_bound_in_the_whole_run_is_not_confirmed_on_its_start():
    """On the first round alone this would be another claim, and its sides would be wrong."""
    def share(path, judge):
        judge.at_most(path.rounds.episodes, path.rounds.episodes.sum() / 1000)

    found = judged(share, ONE).counterexample
    assert found.where == "round 1" and found.left == 2 and found.right >= Fraction(600, 1000)


def close_call(path):
    q = path.blocks.q_after[0]
    return q, q + Fraction(1, 10**12)


@pytest.mark.parametrize("holds", [True, False])
def test_an_open_branch_is_replayed_in_finer_numbers(holds):
    widths = []

    def check(path, judge):
        q, more = close_call(path)
        widths.append(np.ptp(q.bounds()))
        if q < more:
            judge.at_most(1 if holds else 3, 2)

    assert judged(check, ONE).verdict == ("holds" if holds else "refuted")
    assert widths[0] > 1e-9 > 1e-13 > widths[1]


def test_regret_on_a_replay_is_that_of_the_run():
    regrets = []

    def check(path, judge):
        regrets.append(path.regret)
        judge.below(*close_call(path))

    judged(check, ONE)
    rough, fine = regrets
    assert rough > 1 and repr(rough == fine) == "<Truth unknown>"
    assert np.ptp(fine.bounds()) < np.ptp(rough.bounds()) / 1000


def swallowing(path, judge):
    judge.at_most(1, 2)
    try:
        bool(fedq.sqrt(2) ** 2 <= 2)
    except Exception:
        pass


def swallowing_a_division(path, judge):
    judge.at_most(1, 2)
    try:
        1 / path.blocks.before
    except fedq.Undefined:
        pass


def swallowing_and_failing(path, judge):
    swallowing(path, judge)
    judge.at_most(3, 2)


@pytest.mark.parametrize("check, words", [
    (lambda path, judge: judge.at_most(max(fedq.sqrt(2) ** 2, 2), 3), "overlap at test_claims.py:"),
    (lambda path, judge: judge.at_most(path.blocks[path.blocks.most * fedq.sqrt(2) ** 2 >= 2].most, 9), "overlap"),
    (lambda path, judge: judge.at_most(fedq.sqrt(2) ** 2, 2), "overlap"),
    (lambda path, judge: judge.at_most(1 / path.blocks.before, 2), "division by zero at test_claims.py:"),
    (swallowing, "overlap"), (swallowing_a_division, "division by zero"), (swallowing_and_failing, "overlap")])
def test_what_cannot_be_settled_is_undecided(check, words):
    result = judged(check, {**DOUBLES, "episodes": 5})
    assert result.verdict == "undecided" and not result.acceptable and words in result.reason


def asserting(path, judge):
    assert path.regret <= 10**9


def gap_after_a_pass(path, judge):
    judge.at_most(1, 2)
    judge.at_most(path.regret, 1 / path.facts.min_gap)


@pytest.mark.parametrize("check, words", [
    (asserting, "`assert`"), (gap_after_a_pass, "needs a positive gap"),
    (lambda path, judge: judge.skip("not today"), "not today"),
    (lambda path, judge: judge.at_most(path.blocks[:0].visits, 1), "no bound beat"),
    (lambda path, judge: judge.at_most(path.episodes, 10**9, trivial=10**6), "no bound beat")])
def test_a_claim_that_judges_nothing_does_not_pass(check, words):
    result = judged(check, {**DOUBLES, "mdp": "random:H=2,S=2,A=1"})
    assert result.verdict == "vacuous" and not result.acceptable and words in result.reason


@pytest.mark.parametrize("check, error, words", [
    (lambda path, judge: path.regret <= 10**9, TypeError, "returned a Truth"),
    (lambda path, judge: True, TypeError, "returned a bool"),
    (lambda path, judge: (yield), TypeError, "returned a generator"),
    (lambda path, judge: judge.at_most(len(path.rounds) / 2, 10**9), TypeError, "Fraction"),
    (lambda path, judge: judge.at_most(1, path.facts.H ** 0.5), TypeError, "Fraction"),
    (lambda path, judge: judge.at_most(1, int(math.sqrt(path.facts.H))), TypeError, "fedq.sqrt"),
    (lambda path, judge: judge.at_most(1, np.mean(path.blocks.visits)), TypeError, "NumPy"),
    (lambda path, judge: judge.require(len(path.rounds) / 3 < 1e9, "few"), TypeError, "not bool"),
    (lambda path, judge: judge.at_most(max(path.blocks.visits, 1), 9), TypeError, "fedq.maximum"),
    (lambda path, judge: judge.constant(1, 2), TypeError, "big-O"),
    (lambda path, judge: judge.mean_equal(path.blocks.visits, 2), TypeError, "one number"),
    (lambda path, judge: judge.mean_equal(1, 1) or judge.mean_at_most(2, 1), ValueError, "one pair"),
    (lambda path, judge: judge.at(3), TypeError, "table"),
    (lambda path, judge: judge.at(path.rounds).equal([1, 2], 1), ValueError, "places"),
    (lambda path, judge: len(path.rounds[0]), TypeError, "one row"),
    (lambda path, judge: path.rounds[10**6], IndexError, "no row"),
    (lambda path, judge: path.rounds[[10**6]].episodes, IndexError, "no row")])
def test_slips_are_errors(check, error, words):
    with pytest.raises(error, match=words):
        judged(check)


def test_an_exception_comes_back_with_its_traceback():
    def wrong(path, judge):
        assert path.regret < 0, "my own words"

    with pytest.raises(AssertionError, match="my own words") as caught:
        judged(wrong)
    assert traceback.extract_tb(caught.tb)[-1].name == "wrong"
    with pytest.raises(ZeroDivisionError) as at_a_point:
        fedq.check(fedq.for_all("x", n=(1, 5))(lambda judge, n: judge.at_most(1 // (int(n) - 3), 1)))
    if sys.version_info >= (3, 11):
        assert "H=3, S=3, A=2, M=2" in caught.value.__notes__[0] and "at n=3" in at_a_point.value.__notes__[0]


def test_an_interrupt_stops_a_claim():
    def endless(path, judge):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        while True:
            judge.at_most(path.blocks.visits, 10**6)

    with pytest.raises(KeyboardInterrupt):
        judged(endless, ONE)


def test_what_is_kept_stays_valid_or_raises():
    kept = []

    def keep(path, judge):
        kept.append((path, judge, path.facts, path.blocks, path.blocks.visits, path.steps))
        judge.at_most(kept[0][4], 10**6)  # from another call, so its places are not this path's

    seen = []
    assert judged(keep, hypotheses=lambda facts: seen.append(facts) is None).verdict == "holds"
    gc.collect()
    path, judge, facts, blocks, visits, steps = kept[0]
    assert visits[visits > 0].sum() == steps
    for use in [lambda: path.regret, lambda: facts.gap, lambda: blocks.q_after, lambda: len(blocks),
                lambda: judge.at_most(1, 2), lambda: judge.note("late"), lambda: seen[0].H]:
        with pytest.raises(RuntimeError, match="after its call ended"):
            use()


def test_a_thread_that_outlives_the_claim_is_refused():
    ends, threads = [], []

    def read_on(path, judge, started):
        try:
            while True:
                judge.at_most(path.blocks[:].q_after, 10**6)
                started.set()
        except RuntimeError as error:
            ends.append(str(error))

    def check(path, judge):
        started = threading.Event()
        threads.append(threading.Thread(target=read_on, args=(path, judge, started)))
        threads[-1].start()
        started.wait()

    judged(check, {**DOUBLES, "episodes": 10**6})
    for thread in threads:
        thread.join()
    assert len(ends) == len(threads) == 2 and all("after its call ended" in end for end in ends)


def test_a_claim_is_freed():
    def make():
        @fedq.claim("cycle")
        def cycle(path, judge):
            judge.at_most(1, len(cycle.id))

        assert fedq.check(cycle, **DOUBLES).acceptable
        return weakref.ref(cycle)

    made = make()
    gc.collect()
    assert made() is None
