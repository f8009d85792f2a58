"""Saves a Gymnasium toy-text environment as a model that fedq reads."""
import json
from typing import Any, TextIO


def save(env: Any, file: TextIO) -> None:
    model = {"P": env.unwrapped.P, "initial_state_distrib": env.unwrapped.initial_state_distrib}
    json.dump(model, file, default=lambda array: array.tolist())
