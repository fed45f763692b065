"""What the docs copy from the program stays true."""

import re
from pathlib import Path

import pytest

from support import run

CHECKOUT = Path(__file__).parents[1]
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def test_the_rules_page_is_current():
    assert run("rules", "--format", "markdown").stdout == (CHECKOUT / "docs/rules.md").read_text("utf-8")


def test_the_readme_shows_real_output(monkeypatch):
    monkeypatch.chdir(CHECKOUT)
    shown = re.search(r"(?s)```text\n(.*?)```", PAGES[0].read_text("utf-8"))[1]
    assert shown.split() == run("check", "examples/shop").stdout.split()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([\w./-]+)[^)]*\)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8")))
    assert [target for target in targets if not (page.parent / target).exists()] == []
