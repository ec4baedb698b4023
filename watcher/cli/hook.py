"""`hook`."""

import sys

import click

from watcher.cli.common import named_state_dir, state_dir_option
from watcher.hook_reply import reply_to_hook


@click.command()
@state_dir_option
def hook(state_dir: str | None) -> None:
    """Answer one request from the gateway's hook. To see a handoff yourself, use `holdover handoff`."""
    sys.exit(reply_to_hook(named_state_dir(state_dir)))
