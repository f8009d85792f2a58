import os
import re


from conftest import SOURCE

PARTS = ["core", "number", "io", "mdp", "sampling", "trace", "reference", "episodic", "robust", "oracle", "claims",
         "report", "request", "testing"]


def test_no_part_includes_one_that_comes_after_it():
    for root in [SOURCE / "include/fedq", SOURCE / "lib"]:
        for path in root.glob("*/*.[ch]pp"):
            allowed = PARTS[:PARTS.index(path.parent.name) + 1]
            for header in re.findall(r'#include "([^"]*/[^"]*)"', path.read_text()):
                assert header.removeprefix("fedq/").split("/")[0] in allowed, f"{path} includes {header}"


def test_public_headers_hold_no_json_and_no_private_header():
    for path in (SOURCE / "include").rglob("*.hpp"):
        assert not re.search(r'#include (<nlohmann|"(?!fedq/))', path.read_text()), path


def test_the_library_names_no_flag():
    names = re.findall(r'\{\s*\{"([a-z0-9_]+)",', (SOURCE / "include/fedq/request/table.hpp").read_text())
    flags = ["--" + name.replace("_", "-") for name in names]
    assert "--horizon" in flags
    for root in ["include", "lib", "bounds"]:
        for path in (SOURCE / root).rglob("*.[ch]pp"):
            assert not set(re.findall(r"--[a-z0-9-]+", path.read_text())) & set(flags), path


def test_the_program_includes_no_private_header_of_the_library():
    for path in (SOURCE / "cli").glob("*.[ch]pp"):
        for header in re.findall(r'#include "([^"]*)"', path.read_text()):
            assert header.startswith("fedq/") or header in os.listdir(path.parent), f"{path} includes {header}"


def test_only_the_header_of_intervals_brings_in_mpfi():
    for root in ["include", "bounds/include"]:
        for path in (SOURCE / root).rglob("*.hpp"):
            assert path.name == "interval.hpp" or not re.search(r"#include .*(mpfi|interval)", path.read_text()), path
