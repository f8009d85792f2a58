"""What a claim sees of a run. A field that a case does not have, such as `min_gap` with no gap, skips that path."""

from __future__ import annotations

from functools import cached_property

from . import _native
from ._real import Real, RealLike, apply
from ._records import Field, Record, Table
from ._trial import Rows, Trial, look_ahead
from ._truth import Truth

FIRST = _native.scalar(0)


class Scalars(Record):
    """A table of one row, whose numbers have no place."""

    def _read(self, rows: Rows, name: str) -> Real:
        look_ahead(rows)
        value = super()._read(rows, name)
        return value if rows.index is None else Real._of(value._native)


class CommonFacts(Scalars):
    def __init__(self, trial: Trial) -> None:
        super().__init__(Rows(trial, "facts", False, FIRST))

    S = Field("The number of states.")
    A = Field("The number of actions.")
    M = Field("The number of agents.")
    delta = Field("The failure probability.")
    q_star = Field("Q* by triple, or in a discounted model by pair.", "triples")

    def lift(self, x: RealLike) -> Real:
        """`x`, enclosed between doubles if the path is in doubles, so that arithmetic on it is quick."""
        return apply("lift", x)


class Facts(CommonFacts):
    """What is known before an episodic run. A cell is `step * S + state`, and a triple is `cell * A + action`."""

    H = Field("The horizon.")
    L = Field("H (H + 1).")
    c = Field("The constant of the bonus.")
    iota = Field("The learner's logarithmic factor.")
    paper_iota = Field("ln(2 S A H T1 / delta), whatever the learner uses.")
    t0 = Field("T0, the steps that the run is to play.")
    t1 = Field("T1 of Lemma E.1(e).")
    i0 = Field("2 M L, the visits at which Case 2 begins.")
    min_gap = Field("The least positive gap.")
    c_st = Field("The least positive P*, in a G-MDP.")
    value = Field("V* under the start law.")
    gap = Field("V* - Q* by triple.", "triples")
    reward = Field("The mean reward by triple.", "triples")
    p_star = Field("The chance that the optimal policy visits each cell.", "cells")
    v_star = Field("V* by cell, with S zeros for the step after the last.", "cells and the end")


class DiscountedFacts(CommonFacts):
    """What is known before a run of Robust Fed-Q. A pair is `state * A + action`."""

    B = Field("The number of Byzantine agents.")
    P = Field("The number of buckets.")
    T = Field("The samples per agent and pair.")
    K = Field("The number of epochs.")
    epoch_length = Field("The samples per agent and pair in an epoch.")
    gamma = Field("The discount.")
    alpha = Field("The learning rate.")
    value_bound = Field("R-bar / (1 - gamma).")


class Rounds(Table):
    """A row for each round."""

    policy = Field("Numbers the distinct policies in order of first use.")
    episodes = Field("The episodes of all agents in this round.")
    total_episodes = Field("R_k, those up to and with this round.")


class AtCells(Table):
    step = Field("The step, from 0.")
    state = Field("The state.")


class AtTriples(AtCells):
    action = Field("The action.")


class Blocks(AtTriples):
    """A row for each triple and round in which it was visited."""

    cell = Field("The index of its step and state.")
    triple = Field("The index of its step, state and action.")
    previous = Field("The row of the triple's block before this one, or -1.")
    before = Field("N, the triple's visits before the round.")
    visits = Field("n, its visits in the round.")
    after = Field("N + n.")
    most = Field("The most visits of one agent in the round.")
    q_before = Field("Q before the round.")
    q_after = Field("Q after the round.")
    q_star = Field("Q* of the triple.")
    gap = Field("The gap of the triple.")
    error = Field("Q - Q* before the round.")
    bonus = Field("beta after the round; half of (17) for Bernstein.")
    noise = Field("Z_t after the round.")
    carried = Field("The error carried from the next step, sum_i eta-tilde_i (V - V*)(s'_i), after the round.")


class Visits(AtTriples):
    """A row for the visits by one agent to one triple in one round that led to one next state."""

    agent = Field("The agent.")
    block = Field("The row of their block.")
    triple = Field("The index of their triple.")
    count = Field("How many they are.")
    next_cell = Field("The cell that they led to.")
    next_block = Field("The row of the block that they led to, or -1.")
    next_value = Field("V of the next state, before the round.")


class QRevisions(AtTriples):
    """A row for each entry of Q and round in which it was set. Before its first, an entry is H."""

    index = Field("The triple.")
    value = Field("Q after the round.")


class VRevisions(AtCells):
    """A row for each entry of V and round in which it was set. Before its first, an entry is H."""

    index = Field("The cell.")
    value = Field("V after the round.")


class Choices(AtTriples):
    """A row for each round and cell, with the action of the round's policy."""

    cell = Field("The index of the cell.")
    triple = Field("The index of the cell and its action.")
    occupancy = Field("The chance that the policy visits the cell in an episode.")


class Path(Scalars):
    """One run of an episodic learner. It can be read only during the call; what was read stays valid."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(Rows(trial, "path", True, FIRST))
        self._trial = trial

    regret = Field("The sum of V* - V^pi at the start of each episode.")
    worst_regret = Field("The regret of the worst policy, which is the trivial bound.")
    episodes = Field("The episodes of all agents.")
    steps = Field("T-hat, the steps of all agents.")
    switches = Field("How often the policy changed.")
    numbers_sent = Field("The numbers that the agents and the server sent.")

    @cached_property
    def facts(self) -> Facts:
        """The model and the tuning."""
        return Facts(self._trial)

    @cached_property
    def rounds(self) -> Rounds:
        """A row for each round."""
        return Rounds._whole(self._trial, "rounds")

    @cached_property
    def blocks(self) -> Blocks:
        """A row for each triple and round in which it was visited."""
        return Blocks._whole(self._trial, "blocks")

    @cached_property
    def visits(self) -> Visits:
        """The blocks, split by agent and next state."""
        return Visits._whole(self._trial, "visits")

    @cached_property
    def q_revisions(self) -> QRevisions:
        """Every entry of Q that was set."""
        return QRevisions._whole(self._trial, "q_revisions")

    @cached_property
    def v_revisions(self) -> VRevisions:
        """Every entry of V that was set."""
        return VRevisions._whole(self._trial, "v_revisions")

    @cached_property
    def choices(self) -> Choices:
        """Each round's policy, with its occupancy."""
        return Choices._whole(self._trial, "choices")


class OfDiscountedRun(Record):
    def _read(self, rows: Rows, name: str) -> Real:
        rows.trial.has_read_values = True
        return super()._read(rows, name)


class Epochs(OfDiscountedRun, Table):
    """A row for each epoch."""

    error_before = Field("|Q - Q*| before the epoch.")
    error = Field("|Q - Q*| after it.")
    xi = Field("|d - T* Q|, the error of the aggregates.")


class Updates(OfDiscountedRun, Table):
    """A row for each epoch and pair."""

    state = Field("The state.")
    action = Field("The action.")
    pair = Field("The index of the two.")
    q_before = Field("Q before the epoch.")
    q_after = Field("Q after it.")
    q_star = Field("Q* of the pair.")
    aggregate = Field("d, what the server made of the messages.")
    target = Field("T* Q before the epoch.")
    least_honest = Field("The least message of an honest agent.")
    most_honest = Field("The greatest.")


class DiscountedPath(OfDiscountedRun, Scalars):
    """One run of Robust Fed-Q, up to its first aggregate that was not a number.

    A run that ends so fails a claim that reads its values, unless the claim asks for `diverged` and deals with it.
    """

    def __init__(self, trial: Trial) -> None:
        super().__init__(Rows(trial, "path", True, FIRST))
        self._trial = trial

    first_error = Field("|Q_0 - Q*|.")
    error = Field("|Q - Q*| after the last epoch.")

    @cached_property
    def diverged(self) -> Truth:
        """Whether some aggregate was not a number."""
        self._trial.knows_divergence = True
        return self._read(self._rows, "diverged") > 0

    @cached_property
    def facts(self) -> DiscountedFacts:
        """The model and the tuning."""
        return DiscountedFacts(self._trial)

    @cached_property
    def epochs(self) -> Epochs:
        """A row for each epoch."""
        return Epochs._whole(self._trial, "rounds")

    @cached_property
    def updates(self) -> Updates:
        """A row for each epoch and pair."""
        return Updates._whole(self._trial, "updates")
