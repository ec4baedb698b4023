"""`forget`."""

import click

from watcher.cli.common import (
    conclude,
    confirm,
    count,
    dry_run_option,
    json_option,
    new_report,
    with_sidecar,
    yes_option,
)
from watcher.errors import ConfigError
from watcher.jobs.by_hand import forget as forget_request
from watcher.sidecar import Sidecar


@click.command()
@click.argument("session", required=False, default="")
@click.option("--session-key", "key", default="", metavar="KEY", help="All of this conversation so far.")
@click.option("--match", "text", default="", metavar="TEXT", help="Every sentence that holds this text, in any case.")
@click.option("--whole-words", is_flag=True, help="With --match: not where the text is part of a longer word.")
@yes_option
@dry_run_option
@json_option
@with_sidecar
def forget(sidecar: Sidecar, session: str, key: str, text: str, whole_words: bool, yes: bool, as_json: bool) -> None:
    """Remove a SESSION, a conversation or some text from notes, handoffs and our folder. This cannot be undone.

    Later talk is remembered as usual.
    """
    if sum(map(bool, (session, key, text))) != 1:
        raise ConfigError(
            "forget needs exactly one thing to forget", "Give SESSION, --session-key KEY or --match TEXT."
        )
    if whole_words and not text:
        raise ConfigError("--whole-words only applies to --match", "Add --match TEXT, or leave it out.")
    report = new_report()
    request = forget_request.find(sidecar, report, session, key, text, whole_words)
    what = f"{count(request.turns, 'turn')} in {count(len(request.episodes), 'episode')}"
    what = f"that text in {what if request.turns or not request.sentences else 'the notes'}" if text else what
    fields = {"dry_run": sidecar.dry_run, "turns": request.turns, "episodes": len(request.episodes)}
    listed = [f"  - {_printable(sentence)}" for sentence in request.sentences]
    if sidecar.dry_run:
        conclude(report, as_json, {**fields, "sentences": request.sentences}, [f"Would forget {what}.", *listed])
        return
    if listed and not yes:  # with --yes nobody is reading, and a log would keep them
        click.echo("\n".join(["These sentences would go:", *listed]), err=True)
    confirm(f"Forget {what}, for good?", yes)
    forget_request.carry_out(sidecar, request, report)
    beyond = forget_request.out_of_reach(sidecar, request, report)
    outcome = f"Forgot {what}" + (", but not everywhere." if report.errors else ".")
    lines = [outcome, "Out of our reach:", *(f"  - {place}" for place in beyond)]
    conclude(report, as_json, {**fields, "out_of_reach": beyond}, lines)


def _printable(text: str) -> str:
    return "".join(character for character in text if character.isprintable())
