"""Hypotheses, probabilities, means, discounted runs, arithmetic and orders, as Python states them."""

from fractions import Fraction

import pytest
from judging import DOUBLES, FOREST, judged

import fedq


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

    in_order = {**FOREST, "numbers": "double", "paths": None, "path": 0, "jobs": 1}  # there are several cases
    assert judged(check, in_order, on="discounted").counterexample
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


def test_a_refuted_sure_claim_is_not_confirmed_on_every_path():
    settings = {**DOUBLES, "episodes": 5, "paths": 160}
    result = judged(lambda path, judge: judge.at_most(path.rounds.episodes, 1), settings)
    assert result.verdict == "refuted" and result.paths == 32
