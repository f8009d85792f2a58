"""The exact reference for federated Q-learning."""

from ._arrays import from_arrays
from ._catalogue import Catalogue, claims
from ._check import check
from ._claim import Claim, big_o, claim, for_all
from ._judge import Judge
from ._model import Model, load
from ._native import InputError
from ._native import LearnerError
from ._native import Undefined
from ._native import version as __version__
from ._own import Inbox, Learner, View
from ._path import DiscountedFacts, DiscountedPath, Facts, Path
from ._real import Real, ceil, exp, floor, log, maximum, minimum, sqrt, where
from ._record import RecordedEnv, Recording, record
from ._report import Ladder, Report, Result, Witness
from ._simulate import Run, Runs, simulate
from ._solution import Solution, solve
from ._sweep import Exponent, Point, Series, Spread, Sweep, sweep
from ._tables import from_gymnasium, from_transitions
from ._trial import Unsettled
from ._truth import Truth
from ._verify import Divergence, Drive, Verification, drive, verify

__all__ = [
    "Catalogue",
    "Claim",
    "DiscountedFacts",
    "DiscountedPath",
    "Divergence",
    "Drive",
    "Exponent",
    "Facts",
    "Inbox",
    "InputError",
    "Judge",
    "Ladder",
    "Learner",
    "LearnerError",
    "Model",
    "Path",
    "Point",
    "Real",
    "RecordedEnv",
    "Recording",
    "Report",
    "Result",
    "Run",
    "Runs",
    "Series",
    "Solution",
    "Spread",
    "Sweep",
    "Truth",
    "Undefined",
    "Unsettled",
    "Verification",
    "View",
    "Witness",
    "__version__",
    "big_o",
    "ceil",
    "check",
    "claim",
    "claims",
    "drive",
    "exp",
    "floor",
    "for_all",
    "from_arrays",
    "from_gymnasium",
    "from_transitions",
    "load",
    "log",
    "maximum",
    "minimum",
    "record",
    "simulate",
    "solve",
    "sqrt",
    "sweep",
    "verify",
    "where",
]
