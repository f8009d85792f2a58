#!/usr/bin/env python3
"""Changes one operator or constant at a time in the learners' code, and reports each change that no test notices.

Run `./run test` first. The tree is not touched: a mutant is compiled from a copy, and linked ahead of the library.
Usage: coverage/mutate.py [PART OF A PATH]
"""
import concurrent.futures
import json
import os
import pathlib
import re
import resource
import shlex
import signal
import subprocess
import sys
import tempfile

SOURCE = pathlib.Path(__file__).resolve().parents[1]
BUILD = SOURCE / "build"
EPISODIC = "Server.*:Trigger.*:LearningRate.*:Variant.*:Bonus.*:Simulation.*:Vectors.*:Numbers.*:Trace.OfOurOwn*"
ROBUST = "Median.*:Robust.GivesTheSame*:Trace.OfOurOwn*:Attack.*"

# Each file, the sources through which the tests reach it, and the tests to run.
TARGETS = {
    "include/fedq/reference/fedq.hpp": (["tests/reference/fedq_test.cpp"], "Reference.*"),
    "include/fedq/episodic/learning_rate.hpp": (["tests/episodic/learning_rate_test.cpp"], "LearningRate.*"),
    "include/fedq/episodic/trigger.hpp": (["lib/episodic/server.cpp"], EPISODIC),
    "include/fedq/episodic/agent.hpp": (["lib/episodic/fedq.cpp"], EPISODIC),
    "lib/episodic/server.cpp": (["lib/episodic/server.cpp"], EPISODIC),
    "lib/episodic/bonus.cpp": (["lib/episodic/bonus.cpp"], EPISODIC),
    "lib/episodic/weighted_roots.hpp": (["tests/episodic/learning_rate_test.cpp"], "WeightedRoots.*"),
    "include/fedq/robust/agent.hpp": (["lib/robust/simulation.cpp"], ROBUST),
    "include/fedq/robust/server.hpp": (["lib/robust/simulation.cpp"], ROBUST),
    "lib/robust/server.cpp": (["lib/robust/server.cpp"], ROBUST),
}
SWAPS = {"+": "-", "-": "+", "*": "/", "/": "*", "+=": "-=", "*=": "+=", "<": "<=", "<=": "<", ">": ">=", ">=": ">",
         "==": "!=", "!=": "==", "&&": "||", "||": "&&", "true": "false", "false": "true", "lesser": "greater",
         "greater": "lesser", "min": "max", "max": "min", "max_element": "min_element"}
TOKEN = re.compile(r"(?<= )(?:[-+*/<>]=?|==|!=|&&|\|\|)(?=\s)|\b(?:\d+|true|false|lesser|greater|min|max|max_element)\b")


def mutants(name):
    lines = (SOURCE / name).read_text().splitlines(keepends=True)
    for number, line in enumerate(lines):
        code = "" if line.startswith("#") else line.split("//")[0]
        for token in TOKEN.finditer(code):
            new = str(int(token[0]) + 1) if token[0].isdigit() else SWAPS.get(token[0])
            if new:
                changed = line[:token.start()] + new + line[token.end():]
                yield name, " ".join(changed.split("//")[0].split()), "".join([*lines[:number], changed, *lines[number + 1:]])


def limit_resources():
    """Processor time, and not the clock, so that a busy machine cannot kill a mutant."""
    resource.setrlimit(resource.RLIMIT_AS, (1 << 32, 1 << 32))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 31))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def fate(name, text):
    units, tests = TARGETS[name]
    with tempfile.TemporaryDirectory() as scratch:
        copy = pathlib.Path(scratch, name)
        copy.parent.mkdir(parents=True)
        copy.write_text(text)
        link = [word for word in LINK if not any(word.endswith(f"/{unit.removeprefix('tests/')}.o") for unit in units)]
        link[link.index("-o") + 1] = f"{scratch}/mutant"
        for index, unit in enumerate(units):
            # Fed through standard input, a source finds its neighbours on the include path, where the copy comes first.
            folder = pathlib.Path(unit).parent
            compiler, *flags = shlex.split(COMPILE[str(SOURCE / unit)].split(" -o ")[0])
            places = [f"-I{place}" for place in (f"{scratch}/include", f"{scratch}/lib", f"{scratch}/{folder}", SOURCE / folder)]
            source = text if unit == name else (SOURCE / unit).read_text()
            if subprocess.run([compiler, *places, *flags, "-Og", "-w", "-xc++", "-c", "-", "-o", f"{scratch}/{index}.o"],
                              input=source, text=True, capture_output=True, cwd=BUILD).returncode:
                return "does not compile"
            link.insert(1, f"{scratch}/{index}.o")
        subprocess.run([*link, "-fuse-ld=gold", "-s"], cwd=BUILD, check=True)
        status = subprocess.run([f"{scratch}/mutant", f"--gtest_filter={tests}", "--gtest_break_on_failure"],
                                capture_output=True, preexec_fn=limit_resources).returncode
        return {0: "survived", -signal.SIGXCPU: "killed by never ending"}.get(status, "killed")


COMPILE = {entry["file"]: entry["command"] for entry in json.loads((BUILD / "compile_commands.json").read_text())}
LINK = shlex.split(subprocess.check_output(["ninja", "-C", BUILD, "-t", "commands", "-s", "tests/fedq_tests"], text=True).split("&&")[1])
EQUIVALENT = json.loads((SOURCE / "coverage/equivalent.json").read_text())

chosen = [name for name in TARGETS if "".join(sys.argv[1:]) in name]
totals = {}
with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
    # A kill means nothing unless the unchanged code passes when it is built in the same way.
    assert set(pool.map(lambda name: fate(name, (SOURCE / name).read_text()), chosen)) == {"survived"}
    every = [mutant for name in chosen for mutant in mutants(name)]
    for (name, line, _), result in zip(every, pool.map(lambda mutant: fate(mutant[0], mutant[2]), every)):
        if result == "survived" and line in EQUIVALENT.get(name, {}):
            result = "equivalent"
        if result == "survived":
            print(f"survived: {name}: {line}", flush=True)
        totals[result] = totals.get(result, 0) + 1
print(totals)
sys.exit("survived" in totals)
