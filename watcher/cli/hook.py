"""`hook`."""

import sys

import click

from watcher.hook_reply import reply_to_hook


@click.command()
@click.option("--state-dir", metavar="DIR", help="The gateway's state folder. Default: where the gateway looks.")
def hook(state_dir: str | None) -> None:
    """Answer one request from the gateway's hook. To see a handoff yourself, use `holdover handoff`."""
    sys.exit(reply_to_hook(state_dir or click.get_current_context().find_root().params.get("state_dir")))
