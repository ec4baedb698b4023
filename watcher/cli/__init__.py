"""The `holdover` command. A subcommand's module is imported only when it runs."""

import gc
import sys
from importlib import import_module

import click

# By job, as --help shows them: each command's module and summary.
GROUPS = {
    "Every day": {
        "status": ("status", "Show what was saved, skipped and delivered."),
        "memory": ("memory", "List what is remembered now."),
        "remember": ("memory", "Add a pinned fact."),
        "search": ("search", "Search the owner's conversations."),
        "forget": ("forget", "Remove a session, a conversation or some text for good."),
    },
    "Steer what is remembered": {
        "pin": ("memory", "Keep an item in the handoff, however old it gets."),
        "unpin": ("memory", "Let a pinned item age like any other."),
        "done": ("memory", "Mark an open item as done."),
        "retire": ("memory", "Take an item out of the handoff."),
        "pause": ("pause", "Remember nothing of what is said from now on."),
        "resume": ("pause", "End a pause."),
        "log": ("history", "List our changes to your files."),
        "undo": ("history", "Reverse one of our changes."),
    },
    "See what the agent gets": {
        "view": ("view", "Write it all to one HTML page."),
        "handoff": ("handoff", "Preview a conversation's handoff."),
        "context": ("context", "Print the owner's current state, for a cron job or subagent."),
        "recall": ("recall", "Preview the earlier talk that a message would be given."),
        "show": ("show", "Print a clean transcript."),
    },
    "Set up and check": {
        "install": ("setup", "Show what each conversation will get, then set up the hook, plugin and service."),
        "uninstall": ("setup", "Remove the hook, plugin and service, and list what remains."),
        "doctor": ("doctor", "Check the set-up, and print a fix for each problem."),
    },
    "Save": {
        "run": ("run", "Save what is due, once."),
        "watch": ("run", "Save as resets happen, and serve handoffs and recall."),
        "flush": ("flush", "Save these transcripts now."),
    },
    "Tidy up and repair": {
        "maintain": ("maintain", "Run, merge, reindex and clean up, for cron."),
        "merge": ("merge", "Fold slugged memory files into their daily files."),
        "reindex": ("reindex", "Update our search index and the gateway's."),
        "cleanup": ("cleanup", "Compress old transcripts into our store."),
        "restore": ("cleanup", "Bring transcripts back from our store."),
        "mend": ("mend", "Take secrets and other people's words out of our notes."),
        "repair": ("repair", "Write a sound copy of a damaged transcript."),
        "inject": ("inject", "Put the previous session's summary into a live transcript."),
    },
    "For the gateway": {
        "hook": ("hook", "Answer the gateway's hook (the gateway runs this)."),
    },
}
COMMANDS = {name: entry for group in GROUPS.values() for name, entry in group.items()}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"watcher.cli.{COMMANDS[cmd_name][0]}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for title, group in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), summary) for name, (_, summary) in group.items()])


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="holdover", message="holdover %(version)s")
@click.option(
    "--state-dir",
    type=click.Path(readable=False),
    metavar="DIR",
    help="The gateway's state folder; also accepted after the command.",
)
def holdover(state_dir: str | None) -> None:
    """Keep an agent's conversation across gateway resets."""


def main() -> None:
    gc.set_threshold(20_000)  # a pass makes millions of objects, and hardly a cycle among them
    # Under cron the locale may not be able to print every conversation.
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        holdover(prog_name="holdover")
    finally:
        gc.freeze()  # or the exit would go through every object that is left
