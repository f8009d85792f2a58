"""The manual, the help and the vectors describe the program as it is."""
import json
import re

import jsonschema
import pytest
from conftest import SOURCE, TINY, shell

PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]
VECTORS = SOURCE / "tests/vectors"
COMMANDS = "check claims solve export simulate sweep drive verify vectors reproduce merge".split()


@pytest.fixture(autouse=True)
def examples_at_hand(tmp_path):
    (tmp_path / "docs").symlink_to(SOURCE / "docs")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_print_what_the_page_shows(page):
    """A console block is run. Each line shown must be printed, in order; ... stands for any text."""
    for block in blocks(page, "console"):
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            status = re.search(r"# status (\d)", command)
            printed = shell(command.replace("./run ", "fedq "), int(status[1]) if status else 0)
            lines = iter((printed.stdout + printed.stderr).splitlines())
            for line in shown.splitlines():
                pattern = ".*".join(" +".join(map(re.escape, re.split(" +", part))) for part in line.split("..."))
                assert line in ("", "...") or any(re.fullmatch(pattern, other) for other in lines), (command, line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_code_and_links_are_real(page):
    examples = "".join(path.read_text() for path in (SOURCE / "docs/examples").glob("*.*"))
    examples += (SOURCE / "include/fedq/reference/fedq.hpp").read_text()
    if page.name in ("tutorial.md", "python-claims.md"):  # tests/python runs these as they stand
        examples += page.read_text()
    for block in blocks(page, "cpp") + blocks(page, "python") + blocks(page, "cmake"):
        assert "".join(block.split()) in "".join(examples.split()), block
    for target in re.findall(r"[^[]\]\(([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_table_of_claims_is_current():
    table = shell("fedq claims --markdown").stdout
    assert (SOURCE / "docs/claims.md").read_text().endswith("\n\n" + table), "replace it with `fedq claims --markdown`"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_that_runs(command):
    shell(shell(f"fedq {command} --help").stdout.split("Example:\n")[1])


def test_the_version_is_the_changelogs():
    assert f"## {shell('fedq --version').stdout.split()[1]}" in (SOURCE / "CHANGELOG.md").read_text()


def test_the_vectors_are_current():
    shell(f"fedq vectors made && diff -r --exclude=schemas made {VECTORS}")


def validator(name):
    path = VECTORS / "schemas" / name
    schema = json.loads(path.read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def test_the_schemas_take_the_vectors_and_the_documented_examples():
    index = json.loads((VECTORS / "index.json").read_text())
    validator("fedq-vectors-1.json").validate(index)
    line_schema = validator("fedq-trace-1.json")
    texts = [(VECTORS / vector["file"]).read_text() for vector in index["vectors"]]
    texts += [shell(f"fedq simulate {TINY} --trace -").stdout, *blocks(SOURCE / "docs/trace-format.md", "jsonl")]
    for text in texts:
        for line in text.splitlines():
            line_schema.validate(json.loads(line))
    for block in blocks(SOURCE / "docs/model-format.md", "json"):
        validator("fedq-mdp-1.json").validate(json.loads(block))
        shell(f"echo '{block}' | fedq solve -")
    for block in blocks(SOURCE / "docs/trace-format.md", "jsonl"):
        shell(f"echo '{block}' | fedq verify -")


def test_the_schemas_refuse_mistakes():
    model = {"horizon": 1, "rewards": [[0]], "transitions": [[[1]]]}
    for change in [{"discount": 0}, {"reward": 0}, {"rewards": 0}, {"rewards": [["one"]]}]:
        assert not validator("fedq-mdp-1.json").is_valid(model | change)
    line = {"policy": [[0]], "episodes": [[[0]]]}
    for change in [{"Q": 0}, {"counts": [[[[1]]]]}, {"policy": [[-1]]}]:
        assert not validator("fedq-trace-1.json").is_valid(line | change)
