"""`show`."""

import os
import re
from datetime import tzinfo
from pathlib import Path
from typing import Any

import click

from processors.turns import Summary, Turn
from watcher import clock
from watcher.archive import transcript
from watcher.cli.common import A_PATH, conclude, count, json_option, new_report, with_sidecar
from watcher.errors import HoldoverError
from watcher.memory.people import UNNAMED
from watcher.sidecar import Sidecar

_TERMINAL_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@click.command()
@click.argument("name", type=A_PATH, metavar="FILE_OR_SESSION")
@json_option
@with_sidecar
def show(sidecar: Sidecar, name: str, as_json: bool) -> None:
    """Print a transcript without envelopes, secrets or abandoned branches.

    Name a file, a session id, an episode id, a session key or an id that `recall` shows.
    """
    sidecar.only_read()
    report = new_report(quiet=True)
    is_file = os.path.isfile(name)  # noqa: PTH113 - unlike Path, it takes a name of any length
    entries = (
        transcript.of_file(sidecar, Path(name), report) if is_file else transcript.of_session(sidecar, name, report)
    )
    listed, said = [], 0
    for entry in entries:
        said += isinstance(entry, Turn | Summary)
        if as_json:
            listed.append(_fields(entry, sidecar.zone))
        else:
            click.echo(_TERMINAL_CONTROLS.sub("", _text(entry, sidecar.zone)) + "\n")
    if is_file and report.lost_lines and not said:
        raise HoldoverError(f"{name} holds no readable turn", "Check that it is a transcript of the gateway.")
    if is_file and report.lost_lines and not as_json:
        click.echo(f"Could not read {count(report.lost_lines, 'damaged line')}.", err=True)
    conclude(report, as_json, {"entries": listed, "lost_lines": report.lost_lines if is_file else 0}, [])


def _text(entry: transcript.Entry, zone: tzinfo) -> str:
    time = clock.minute(entry.at, zone)
    if isinstance(entry, Summary):
        return f"[{time}] compaction summary:\n{entry.text}"
    if not isinstance(entry, Turn):
        details = [entry.key, f"started {time}", "" if entry.reason == "unknown" else f"reset: {entry.reason}"]
        return f"=== session {entry.session_id} ({', '.join(filter(None, details))})"
    if entry.role == "tool":
        parts = [f"[{time}] tool {entry.tool}", entry.path, "failed" if entry.failed else "", entry.text]
        return " ".join(filter(None, parts))
    sender = entry.sender or (UNNAMED if entry.is_owner == 0 else "")
    who = "" if entry.is_owner else ", ".join(filter(None, (entry.sender_name, sender)))
    return f"[{time}] {entry.role}{f' ({who})' if who else ''}: {entry.text}"


def _fields(entry: transcript.Entry, zone: tzinfo) -> dict[str, Any]:
    at = clock.iso(entry.at, zone)
    if isinstance(entry, Summary):
        return {"type": "summary", "at": at, "text": entry.text}
    if not isinstance(entry, Turn):
        return {
            "type": "episode",
            "at": at,
            "session": entry.session_id,
            "session_key": entry.key,
            "reason": entry.reason,
        }
    tool = {"tool": entry.tool, "path": entry.path, "failed": bool(entry.failed)} if entry.role == "tool" else {}
    return {"type": "turn", "at": at, "role": entry.role, "sender": entry.sender, "text": entry.text, **tool}
