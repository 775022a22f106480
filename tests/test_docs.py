"""The manual's examples run, and its links lead somewhere."""

import re

import pytest

from helpers import ROOT
from lightsout.proofs import catalogue

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
    monkeypatch.chdir(tmp_path)
    for example in re.findall(r"(?s)```python\n(.*?)```", text):
        exec(example, {"__name__": "example"})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_paths_that_it_names_exist(page):
    """Those under build/proofs must be the folders of proofs that there are."""
    text = page.read_text()
    folders = r"checker|design|docs|examples|formal|lightsout|proofs|sby|tests|toolchain|\.ci"
    for path in re.findall(rf"(?<![\w./-])(?:{folders})/[\w./-]*\w", text):
        assert (ROOT / path).exists(), path
    for folder in re.findall(r"build/proofs/([\w./]*\w)/", text):
        assert folder in {job.name for job in catalogue.JOBS}
