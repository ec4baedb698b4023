"""Finding one's way among the commands."""

import re

import pytest
from click.testing import CliRunner

from watcher.cli import COMMANDS, holdover


def test_help_lists_each_command_once_with_the_daily_five_first():
    names = re.findall(r"^  ([a-z]+)  ", CliRunner().invoke(holdover, ["--help"]).stdout, re.M)
    assert names[:5] == ["status", "memory", "remember", "search", "forget"]
    assert sorted(names) == sorted(COMMANDS)


def test_the_shell_completes_a_command():
    asked = {"_HOLDOVER_COMPLETE": "bash_complete", "COMP_WORDS": "holdover unp", "COMP_CWORD": "1"}
    assert CliRunner().invoke(holdover, env=asked, prog_name="holdover").stdout == "plain,unpin\n"


@pytest.mark.parametrize("words", ["show", "repair", "view --output", "status --state-dir", "reindex --export"])
def test_the_shell_completes_a_path(words):
    asked = {"_HOLDOVER_COMPLETE": "bash_complete", "COMP_WORDS": f"holdover {words} /t"}
    asked["COMP_CWORD"] = str(len(words.split()) + 1)
    assert CliRunner().invoke(holdover, env=asked, prog_name="holdover").stdout == "file,/t\n"
