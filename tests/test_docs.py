"""The manual covers the product, and its links lead somewhere."""

import re
from pathlib import Path

import click
import pytest

from watcher.cli import COMMANDS, holdover
from watcher.config import key_names
from watcher.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
COMMON_OPTIONS = {"--state-dir", "--json", "--help"}


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_in_the_reference_with_exactly_its_options(name):
    command = holdover.get_command(click.Context(holdover), name)
    visible = [option for option in command.params if isinstance(option, click.Option) and not option.hidden]
    options = {flag for option in visible for flag in option.opts + option.secondary_opts if flag.startswith("--")}
    reference = (ROOT / "docs/reference/commands.md").read_text()
    (usage,) = re.findall(rf"^\| `({name}(?: [^`]*)?)` \|", reference, re.M)
    assert set(re.findall(r"--[\w-]+", usage)) == options - COMMON_OPTIONS


def test_the_config_reference_has_exactly_the_keys_there_are():
    cells = re.findall(r"^\| (`[^|]+`) \|", (ROOT / "docs/reference/config.md").read_text(), re.M)
    assert set(re.findall(r"`([\w.]+)`", " ".join(cells))) == set(key_names(Settings()))


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT)})" not in PAGES[0].read_text()] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs/README.md"
    listed = {index.parent / name for name in re.findall(r"\]\(([^)#]+)\)", index.read_text())}
    assert set(PAGES[1:]) - listed == {index}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        headings = re.findall(r"^#+ (.+)", target.read_text(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], name
