"""The exact reference for federated Q-learning."""

from ._model import Model, load
from ._native import InputError
from ._native import version as __version__

__all__ = [
    "InputError",
    "Model",
    "__version__",
    "load",
]
