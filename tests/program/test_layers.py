import re

from conftest import SOURCE

PARTS = ["core", "number", "io", "mdp", "sampling", "trace", "reference", "episodic", "robust", "oracle", "claims",
         "report", "testing"]


def test_no_part_includes_one_that_comes_after_it():
    for root in [SOURCE / "include/fedq", SOURCE / "lib"]:
        for path in root.glob("*/*.[ch]pp"):
            allowed = PARTS[:PARTS.index(path.parent.name) + 1]
            for header in re.findall(r'#include "([^"]*/[^"]*)"', path.read_text()):
                assert header.removeprefix("fedq/").split("/")[0] in allowed, f"{path} includes {header}"


def test_public_headers_hold_no_json_and_no_private_header():
    for path in (SOURCE / "include").rglob("*.hpp"):
        assert not re.search(r'#include (<nlohmann|"(?!fedq/))', path.read_text()), path
