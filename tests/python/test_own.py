import io
import math
import os
import signal
import sys
import threading
import time
import traceback
from fractions import Fraction

import numpy
import pytest
from learners import EXAMPLES, TINY, FedQ

import fedq
from fedq.testing import assert_claims_hold, assert_learner_conforms

COMMAND = [sys.executable, "-B", EXAMPLES / "adapter.py"]
ROBUST = {"discount": 0.5, "agents": 9, "byzantine": 2, "buckets": 9, "samples": 1000}


def test_a_class_a_command_and_the_built_in_learner_agree():
    options = {"episodes": 300, "c": 0.1, "paths": 2}
    mine, program, ours = (fedq.simulate(TINY, learner=learner, **options) for learner in (FedQ, COMMAND, None))
    assert list(mine) == list(program) and mine[1].q == pytest.approx(ours[1].q)
    assert mine[1].regret == ours[1].regret and "the learner is the class" in mine.notes[0]
    swept = fedq.sweep(TINY, over="agents=2,3", learner=FedQ, algorithm="mine", **options)
    assert swept["mine"].points[0].regret.paths.tolist() == mine.column("regret").tolist()


def test_an_exception_keeps_its_traceback():
    class Broken(FedQ):
        def learn(self, counts):
            assert counts.dtype == numpy.int64 and counts.shape[1] == self.H
            raise ZeroDivisionError("mine")

    for call in (lambda: fedq.simulate(TINY, learner=Broken, paths=4),
                 lambda: fedq.sweep(TINY, over="agents=1,2", learner=Broken),
                 lambda: fedq.drive(Broken, algorithm="fedq-hoeffding")):
        with pytest.raises(ZeroDivisionError, match="mine") as caught:
            call()
        assert traceback.extract_tb(caught.value.__traceback__)[-1].name == "learn"


@pytest.mark.parametrize("name, table, words", [
    ("policy", [[0, 2], [0, 0]], "policy"), ("limits", numpy.zeros((2, 2)), "limits"),
    ("q", numpy.full((2, 2, 2), math.nan), "finite"), ("v", [1, 2, 3, 4], "v"), ("q", object(), "not object"),
    ("limits", numpy.full((2, 2), 4e18), "2\\^63")])
def test_a_wrong_table_is_refused(name, table, words):
    class Wrong(FedQ):
        def plan(self):
            super().plan()
            setattr(self, name, table)

    with pytest.raises(fedq.LearnerError, match=f"Wrong .*{words}"):
        fedq.simulate(TINY, learner=Wrong)


@pytest.mark.parametrize("options, error, words", [
    ({"learner": "fedq-bernstein"}, TypeError, "`algorithm`"), ({"learner": []}, fedq.InputError, "empty"),
    ({"learner": FedQ, "numbers": "exact"}, fedq.InputError, "doubles"),
    ({"learner": FedQ, "timeout": 1}, fedq.InputError, "not a program"),
    ({"learner": FedQ, "discount": 0.5}, fedq.InputError, "episodic"),
    ({"learner": ["sh", "-c", "exit 3"]}, fedq.LearnerError, "status 3")])
def test_a_wrong_learner_is_refused(options, error, words):
    with pytest.raises(error, match=words):
        fedq.simulate("riverswim:S=2,H=2", **options)


class Spinning(FedQ):
    def learn(self, counts):
        while True:
            pass


@pytest.mark.parametrize("options", [{"learner": Spinning, "paths": 4}, {"sampler": "step", "episodes": 1e9}])
def test_ctrl_c_stops_a_run(options):
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        fedq.simulate(TINY, **options)
    assert time.monotonic() - start < 3


@pytest.mark.parametrize("numbers", ["double", "exact"])
def test_python_attacks_and_aggregators_equal_the_built_in_ones(numbers):
    def run(**own):
        return fedq.simulate("forest", numbers=numbers, **ROBUST, **own)[0].error

    def median(inbox):
        return inbox.sorted[len(inbox.messages) // 2]

    huge = run(attack="huge", attack_size=7)
    assert run(attack=lambda view: 7) == run(attack=lambda view: [7.0, 7], aggregator=median) == huge
    assert run(attack=lambda view: view.honest[:view.byzantine]) == run(attack="none") != huge
    assert run(attack=lambda view: math.nan) == run(attack="nan")
    assert run(attack=lambda view: -math.inf, aggregator=lambda inbox: inbox.messages[0]) == math.inf
    assert run(aggregator=lambda inbox: None) == math.inf


def test_an_attack_sees_its_pair():
    solution, seen = fedq.solve("forest", discount=0.5), []
    fedq.simulate("forest", numbers="exact", attack=lambda view: seen.append(view) or 0, **ROBUST)
    assert all(view.q_star == solution.q[view.state, view.action] for view in seen)
    assert seen[0].q == 0 and len(seen[0].buckets) == 9 and isinstance(seen[0].honest[8], Fraction)


@pytest.mark.parametrize("options, error, words", [
    ({"aggregator": lambda inbox: 0.5, "numbers": "exact"}, TypeError, "nothing is rounded"),
    ({"aggregator": lambda inbox: "1"}, TypeError, "must give a number"),
    ({"attack": lambda view: [1]}, ValueError, "1 messages for 2"),
    ({"attack": abs, "attack_size": 1}, fedq.InputError, "`attack_size`")])
def test_a_wrong_attack_or_aggregator_is_refused(options, error, words):
    with pytest.raises(error, match=words):
        fedq.simulate("forest", **ROBUST, **options)


def test_an_aggregator_of_ones_own_does_not_pass_for_the_median():
    file = io.StringIO()
    fedq.simulate("forest", aggregator=lambda inbox: inbox.sorted[4], trace=file, **ROBUST)
    assert fedq.verify(file.getvalue().splitlines()).verdict == "incomplete"


def test_drive_passes_a_right_learner():
    assert assert_learner_conforms(FedQ, max_visits=100).runs > 10
    assert fedq.drive(COMMAND, algorithm="fedq-bernstein", max_visits=100).verdict == "conforms"


def test_drive_shrinks_a_wrong_one(tmp_path):
    def ignores_c(first):
        return FedQ({**first, "c": 1})

    found = fedq.drive(ignores_c, algorithm="fedq-hoeffding", save=tmp_path)
    assert not found and found.divergences[0].rule == "update"
    assert fedq.verify(found.trace).verdict == fedq.verify(next(tmp_path.iterdir())).verdict == "diverges"
    with pytest.raises(AssertionError, match="diverges"):
        assert_learner_conforms(ignores_c)


def test_drive_robust_fed_q():
    class Robust:
        def __init__(self, first):
            self.first, self.q = first, numpy.array(first["q0"])

        def learn(self, counts, messages):
            mdp, alpha = self.first["mdp"], self.first["alpha"]
            self.messages = numpy.array([
                sent if own is None else mdp["rewards"] + mdp["discount"] * (own @ self.q.max(1)) / own.sum(2)
                for own, sent in zip(counts, messages)])
            means = [self.messages[bucket].mean(axis=0) for bucket in self.first["buckets"]]
            median = numpy.median(numpy.where(numpy.isnan(means), numpy.inf, means), axis=0)
            self.q = (1 - alpha) * self.q + alpha * median

    assert_learner_conforms(Robust, "robust-fed-q")


def test_only_claims_that_hold_pass():
    assert assert_claims_hold("eq-22")["eq-22"].verdict == "holds"
    with pytest.raises(AssertionError, match="refuted"):
        assert_claims_hold("lemma-f.1-lower", mdp=TINY, c=0, iota=1, episodes=10)


def test_a_check_replays_with_the_same_objects():
    def first_message(inbox):
        return inbox.messages[0]

    @fedq.claim("no-regret")
    def no_regret(path, judge):
        judge.at_most(path.regret, 0)

    results = [fedq.check(no_regret, mdp=TINY, learner=FedQ, episodes=20, paths=1)["no-regret"],
               *fedq.check("x5*", mdp="forest", attack=lambda view: 10**6, aggregator=first_message, waive=True,
                           paths=20, **ROBUST).values()]
    broken = [each for each in results if each.counterexample]
    assert len(broken) > 1
    assert [each.counterexample.replay().verdict for each in broken] == [each.verdict for each in broken]
