"""Prints an lcov tracefile of the product's code. lcov 1.16 would count exception edges as branches; gcov marks them."""
import collections
import json
import pathlib
import subprocess
import sys

SOURCE = pathlib.Path(__file__).resolve().parents[1]
PRODUCT = tuple(f"{SOURCE}/{folder}/" for folder in ("include", "lib", "bounds"))

lines = collections.defaultdict(collections.Counter)
branches = collections.defaultdict(collections.Counter)
for notes in sorted(pathlib.Path(sys.argv[1]).resolve().rglob("*.gcno")):
    printed = subprocess.run(["gcov", "--json-format", "--stdout", "--branch-probabilities", notes], capture_output=True, check=True)
    for file in json.loads(printed.stdout)["files"]:
        name = str(pathlib.Path(file["file"]).resolve())
        for line in file["lines"] if name.startswith(PRODUCT) else []:
            lines[name][line["line_number"]] += line["count"]
            # As in lcov, the instances of a template add up.
            for index, branch in enumerate(branch for branch in line["branches"] if not branch["throw"]):
                branches[name][line["line_number"], index] += branch["count"]

for name in sorted(lines):
    print(f"SF:{name}")
    for number, count in sorted(lines[name].items()):
        print(f"DA:{number},{count}")
    for (number, index), count in sorted(branches[name].items()):
        print(f"BRDA:{number},0,{index},{count}")
    print("end_of_record")
