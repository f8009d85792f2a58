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

import fedq

RIVER = {"mdp": "riverswim:S=3,H=3", "agents": 2, "episodes": 300, "paths": 2, "algorithm": "fedq-hoeffding"}
DOUBLES = {**RIVER, "numbers": "double"}
ONE = {**DOUBLES, "paths": None, "path": 0}
FOREST = {"mdp": "forest", "discount": "1/2", "agents": 10, "samples": 2000, "paths": 2}


def judged(function, settings=DOUBLES, **options):
    return fedq.check(fedq.claim("mine", **options)(function), **settings)["mine"]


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
    assert rough > 1 and (rough == fine).possibly and np.ptp(fine.bounds()) < np.ptp(rough.bounds()) / 1000


def swallowing(path, judge):
    judge.at_most(1, 2)
    try:
        bool(fedq.sqrt(2) ** 2 <= 2)
    except Exception:
        pass


def swallowing_and_failing(path, judge):
    swallowing(path, judge)
    judge.at_most(3, 2)


@pytest.mark.parametrize("check, words", [
    (lambda path, judge: judge.at_most(max(fedq.sqrt(2) ** 2, 2), 3), "overlap at test_claims.py:"),
    (lambda path, judge: judge.at_most(path.blocks[path.blocks.most * fedq.sqrt(2) ** 2 >= 2].most, 9), "overlap"),
    (lambda path, judge: judge.at_most(fedq.sqrt(2) ** 2, 2), "overlap"),
    (lambda path, judge: judge.at_most(1 / path.blocks.before, 2), "division by zero at test_claims.py:"),
    (swallowing, "overlap"), (swallowing_and_failing, "overlap")])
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


def test_hypotheses_and_events():
    def long_enough(facts):
        """H > 3."""
        return facts.H > 3

    def false(path, judge):
        judge.at_most(path.blocks.visits, 0)

    assert judged(false, hypotheses=["has_gap", long_enough]).reason == "needs H > 3"
    assert judged(false, hypotheses="bernstein").reason == "needs Bernstein's bonus"
    assert judged(false, hypotheses=lambda facts: fedq.sqrt(facts.H) ** 2 >= 3).reason == "needs its hypothesis 1"
    assert judged(false, given=lambda path: path.blocks.after < 5).reason == "its event was never seen"
    assert judged(false, given=lambda path: bool(fedq.sqrt(2) ** 2 <= 2)).verdict == "undecided"
    assert judged(false, given=lambda path: path.blocks.after > 0).verdict == "refuted"
    assert judged(false, {**DOUBLES, "mdp": "random:H=1,S=1,A=1"}, given=lambda p: p.facts.min_gap > 0).cases == 0
    waived = judged(false, {**DOUBLES, "algorithm": "fedq-bernstein", "waive": True}, hypotheses="hoeffding")
    assert waived.waived == ["Hoeffding's bonus"] and "waive=True" in waived.counterexample.call
    with pytest.raises(TypeError, match="must return a comparison"):
        judged(false, hypotheses=lambda facts: None)


COIN = {"horizon": 1, "rewards": [[1], [0]], "transitions": [[[1, 0]], [[0, 1]]], "initial": ["1/4", "3/4"]}
TOSS = {"mdp": COIN, "algorithm": "fedq-hoeffding", "agents": 1, "episodes": 1, "sampler": "exhaustive", "delta": "1/8"}


@pytest.mark.parametrize("deltas, verdict", [(1, "refuted"), (2, "holds")])
def test_a_failure_probability(deltas, verdict):
    result = judged(lambda path, judge: judge.at_most(1, 2 * path.blocks.state), TOSS, deltas=deltas)
    assert (result.verdict, result.kind) == (verdict, "high probability")


@pytest.mark.parametrize("bound, verdict", [("3/4", "holds"), ("0.7", "refuted")])
def test_means(bound, verdict):
    assert judged(lambda path, judge: judge.mean_equal(path.blocks.state[0], bound), TOSS).verdict == verdict
    assert judged(lambda path, judge: judge.mean_at_most(path.blocks.state[0], bound), TOSS).verdict == verdict
    sampled = {**TOSS, "sampler": "leap", "numbers": "double", "paths": 400}
    loose = {"holds": "1.2", "refuted": "0.3"}[verdict]
    assert judged(lambda path, judge: judge.mean_at_most(path.blocks.state[0], loose, 1), sampled).verdict == verdict


def test_discounted_runs():
    def identities(path, judge):
        f, u, e = path.facts, path.updates, path.epochs
        judge.equal(u.q_after, (1 - f.alpha) * u.q_before + f.alpha * u.aggregate)
        judge.require((u.least_honest <= u.aggregate) & (u.aggregate <= u.most_honest), "it is among the honest")
        judge.equal([f.S, f.A, f.M, f.B, f.T, f.gamma], [3, 2, 10, 1, 2000, "1/2"])
        judge.equal([f.K, f.T // f.K], [len(e), f.epoch_length])
        judge.equal(u.state * f.A + u.action, u.pair)
        judge.equal(u.q_star, f.q_star[u.pair])
        for epoch in e:
            own = u[u.round == epoch.round]
            judge.equal([abs(own.q_after - own.q_star).max(), abs(own.aggregate - own.target).max()],
                        [epoch.error, epoch.xi])
        judge.equal([e[0].error_before, e[-1].error], [path.first_error, path.error])
        judge.require((f.P > 2) & (path.error <= 2 * f.value_bound), "it is bounded")
        judge.only("a test")

    result = judged(identities, {**FOREST, "byzantine": 1, "numbers": "exact"}, on="discounted",
                    hypotheses=["honest_majority", "exact"])
    assert (result.verdict, result.reason) == ("holds", "only a test"), result
    assert judged(identities, on="discounted").reason == "needs a discounted model"


def test_a_discounted_failure_is_confirmed_on_its_first_epochs():
    lengths = []

    def check(path, judge):
        judge.at_most(path.epochs.error, 0)
        lengths.append(len(path.epochs))

    assert judged(check, {**FOREST, "numbers": "double", "paths": None, "path": 0}, on="discounted").counterexample
    assert lengths[0] > 10 and lengths[1] == 1


def test_a_run_that_diverged_does_not_pass_on_its_start():
    def bounded(path, judge):
        judge.at_most(path.error, 1000)

    broken = {**FOREST, "byzantine": 1, "attack": "nan", "aggregator": "mean"}
    assert "every aggregate is a number" in judged(bounded, broken, on="discounted").counterexample.what
    knowing = judged(lambda path, judge: None if path.diverged else bounded(path, judge), broken, on="discounted")
    assert knowing.verdict == "vacuous"


def test_arithmetic():
    @fedq.for_all("harmonic", n=(1, 60), power=range(1, 3))
    def harmonic(judge, n, power):
        judge.at_most((1 / fedq.Real(range(1, n + 1)) ** power).sum(), 1 + fedq.log(n))

    @fedq.for_all("halves", n=(0, 10**15), examples=[(77,)])
    def halves(judge, n):
        judge.at_most(n / 2, 10**6)
        judge.note("tried")

    report = fedq.check(harmonic, halves)
    assert report["harmonic"].verdict == "holds" and "all 120 points" in str(report["harmonic"])
    found = report["halves"].counterexample
    assert found.left == Fraction(2_000_001, 2) and found.call.endswith("at='n=2000001')") and found.mdp is None
    assert fedq.check(halves, at={"n": 4})["halves"].verdict == "holds"


@pytest.mark.parametrize("order, verdict, slope", [
    (lambda f: f.A * f.iota, "holds", 0), (lambda f: fedq.sqrt(f.A) * f.iota, "outgrown", 0.5),
    (lambda f: fedq.log(f.M), "undecided", None)])
def test_an_order_is_judged_on_ladders(order, verdict, slope):
    @fedq.big_o("in-a", hypotheses=["hoeffding", lambda f: (f.A >= 16) & (f.H == 3)], exponents={"A": 1})
    def in_a(path):
        return path.regret, order(path.facts)

    result = fedq.check(in_a)["in-a"]
    assert result.verdict == verdict, result
    if slope is not None:
        assert result.exponents["A"].slope == pytest.approx(slope, abs=0.1)
        assert result.exponents["A"].left - result.exponents["A"].order == pytest.approx(slope, abs=0.1)


def nothing(path, judge):
    pass


@pytest.mark.parametrize("define, words", [
    (lambda: fedq.claim(nothing), "give the claim an id"), (lambda: fedq.claim("../up"), "names files"),
    (lambda: fedq.claim("x")(lambda path: None), r"must take \(path, judge\)"),
    (lambda: fedq.claim("x")(3), "function"),
    (lambda: fedq.claim("x", hypotheses="has_gaps")(nothing), "has_gap"),
    (lambda: fedq.claim("x", hypotheses=[3])(nothing), "`hypotheses`"),
    (lambda: fedq.claim("x", on="discounted", given="g1")(nothing), "`given`"),
    (lambda: fedq.claim("x", on="robust")(nothing), "`on`"), (lambda: fedq.claim("x", kind="shure")(nothing), "sure"),
    (lambda: fedq.claim("x", deltas=0.1)(nothing), "`deltas`"),
    (lambda: fedq.claim("x", deltas=-1)(nothing), "negative"),
    (lambda: fedq.claim("x", expected="vacuous")(nothing), "`expected`"),
    (lambda: fedq.check(fedq.big_o("x")(lambda path: path.regret), **DOUBLES), "left, order"),
    (lambda: fedq.for_all("x"), "ranges"), (lambda: fedq.for_all("x", n=(1, 1e6)), "ints"),
    (lambda: fedq.for_all("x", n=range(0, 9, 2)), "step"),
    (lambda: fedq.for_all("x", n=(1, 2), examples=[[3]]), "point"),
    (lambda: fedq.for_all("x", n=(2, 1))(lambda judge, n: None), "no n from 2 to 1"),
    (lambda: fedq.for_all("x", n=(1, 2))(lambda judge, m: None), r"must take \(judge, n\)"),
    (lambda: fedq.Claim.named("never"), "import its definition")])
def test_a_bad_definition_is_refused(define, words):
    with pytest.raises((TypeError, fedq.InputError), match=words):
        define()
