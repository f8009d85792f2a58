import doctest
import importlib.util
import re

import pytest
from learners import EXAMPLES

BLOCKS = re.findall(r"^```pycon\n(.*?)^```", (EXAMPLES.parent / "python-runs.md").read_text(), re.S | re.M)


@pytest.mark.parametrize("with_gymnasium", [False, True])
def test_the_page_prints_what_it_shows(tmp_path, monkeypatch, with_gymnasium):
    if with_gymnasium and not importlib.util.find_spec("gymnasium"):
        pytest.skip("needs gymnasium")
    monkeypatch.chdir(tmp_path)
    text = "\n".join(block for block in BLOCKS if with_gymnasium or "gymnasium" not in block)
    page = doctest.DocTestParser().get_doctest(text, {}, "python-runs.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(page)
    assert tried > 20 and not failed
