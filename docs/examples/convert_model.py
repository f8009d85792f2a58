"""Saves a CSV table of outcomes, or NumPy arrays, as a model that fedq reads."""
import csv
import json
from typing import Any, TextIO


def save_csv(table: TextIO, file: TextIO) -> None:
    model: dict[str, dict[str, list[Any]]] = {}
    rows = list(filter(any, csv.reader(table)))
    has_header = not any(letter.isdigit() for letter in rows[0][3])
    for state, action, after, probability, reward in rows[has_header:]:
        model.setdefault(state, {}).setdefault(action, []).append([float(probability), after, float(reward), False])
    json.dump(model, file)


def save_arrays(transitions: Any, rewards: Any, axes: str, file: TextIO) -> None:
    model = {"axes": axes, "transitions": transitions, "next_rewards" if rewards.ndim == 3 else "rewards": rewards}
    json.dump(model, file, default=lambda array: array.tolist())
