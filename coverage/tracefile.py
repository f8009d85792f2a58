"""Prints an lcov tracefile of the product's code.

Every line counts. Of the branches, the exception edges are left out, which lcov 1.16 cannot do: the edge that a call
takes when it throws, and the edges inside clean-up code that only a throw can reach. gcov marks both.
"""
import collections
import json
import pathlib
import re
import subprocess
import sys

SOURCE = pathlib.Path(__file__).resolve().parents[1]
PRODUCT = tuple(f"{SOURCE}/{folder}/" for folder in ("include", "lib", "bounds", "cli"))
lines = collections.defaultdict(collections.Counter)
branches = collections.defaultdict(collections.Counter)


def gcov(notes, *options):
    return subprocess.run(["gcov", "--stdout", *options, notes], capture_output=True, text=True, check=True).stdout


def add_lines(notes):
    for file in json.loads(gcov(notes, "--json-format"))["files"]:
        counts = lines[str(pathlib.Path(file["file"]).resolve())]
        for line in file["lines"]:
            counts[line["line_number"]] += line["count"]


def add_branches(notes):
    """Only gcov's text says which blocks are exceptional. As in lcov, the instances of a template add up."""
    for row in gcov(notes, "--all-blocks", "--branch-probabilities", "--branch-counts").splitlines():
        if source := re.match(r" +-: +0:Source:(.*)", row):
            counts = branches[str(pathlib.Path(source[1]).resolve())]
        elif block := re.match(r" *(\S+): *\d+-block", row):
            is_clean_up = block[1] == "$$$$$"  # an ordinary block that never ran has %%%%%
        elif line := re.match(r" *\S+: *(\d+):", row):
            number, index, is_clean_up = int(line[1]), 0, False
        elif (branch := re.match(r"branch +\d+ (?:taken (\d+))?", row)) and not row.endswith("(throw)"):
            if not is_clean_up:
                counts[number, index] += int(branch[1] or 0)
            index += 1


for notes in sorted(pathlib.Path(sys.argv[1]).resolve().rglob("*.gcno")):
    add_lines(notes)
    add_branches(notes)

for name in sorted(name for name in lines if name.startswith(PRODUCT)):
    print(f"SF:{name}")
    for number, count in sorted(lines[name].items()):
        print(f"DA:{number},{count}")
    for (number, index), count in sorted(branches[name].items()):
        print(f"BRDA:{number},0,{index},{count}")
    print("end_of_record")
