"""Options, output and error handling that every command shares."""

import functools
import sys
import time
from collections.abc import Callable
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any

import click
import orjson

from watcher import clock
from watcher.errors import ConfigError, HoldoverError, recognise
from watcher.gateways import default_gateway, open_gateway
from watcher.gateways.gateway import Gateway
from watcher.report import Report
from watcher.sidecar import Sidecar

A_PATH = click.Path(readable=False)  # so that a shell completes it; what is wrong with it is ours to say
A_PATH_OBJECT = click.Path(readable=False, path_type=Path)  # the same, for a command that takes a Path
state_dir_option = click.option(
    "--state-dir", type=A_PATH, metavar="DIR", help="The gateway's state folder. Default: where the gateway looks."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Say what would be done, and change nothing.")
yes_option = click.option("--yes", "-y", is_flag=True, help="Do not ask.")
agent_option = click.option("--agent", "agent_id", metavar="ID", help="Only this agent.")


def named_state_dir(own: str | None) -> str | None:
    """`--state-dir` may also come before the command."""
    return own or click.get_current_context().find_root().params.get("state_dir")


def with_sidecar(command: Callable[..., None]) -> Callable[..., None]:
    """Add `--state-dir`, pass a Sidecar first, and turn errors into messages and exit codes."""

    @state_dir_option
    @functools.wraps(command)
    def wrapper(state_dir: str | None, **options: Any) -> None:
        sidecar = None
        try:
            gateway = _gateway(named_state_dir(state_dir), works_on_files=command.__name__ in ("show", "repair"))
            sidecar = Sidecar(gateway, dry_run=options.pop("dry_run", False))
            command(sidecar, **options)
        except Exception as error:
            places = (sidecar.home.path, sidecar.home.ledger) if sidecar else ("the state folder", "its database")
            if not (problem := recognise(error, *places)):
                raise
            if options.get("as_json"):
                print_json({"errors": [str(problem)]})
            click.echo(f"error: {problem}", err=True)
            sys.exit(problem.exit_code)
        finally:
            if sidecar:
                sidecar.close()

    return wrapper


def _gateway(named: str | None, works_on_files: bool) -> Gateway:
    """A transcript file can be read on a machine that has no gateway."""
    try:
        return open_gateway(Path(named) if named else None)
    except ConfigError:
        if named or not works_on_files:
            raise
    return default_gateway()


def print_json(value: object) -> None:
    click.echo(orjson.dumps(value, option=orjson.OPT_INDENT_2, default=str))


def new_report(quiet: bool = False) -> Report:
    return Report(_ProgressBar()) if sys.stderr.isatty() and not quiet else Report()


def conclude(report: Report, as_json: bool, fields: dict[str, Any], lines: list[str]) -> None:
    """Print the outcome, and exit 1 if any part failed."""
    if isinstance(report.progress, _ProgressBar):
        report.progress.clear()
    notices = list(dict.fromkeys(report.notices))
    if as_json:
        print_json({**fields, "notices": notices, "errors": report.errors})
    else:
        for line in lines + notices:
            click.echo(line)
    for error in report.errors:
        click.echo(f"error: {error}", err=True)
    if report.errors:
        sys.exit(1)


def confirm(question: str, yes: bool) -> None:
    if yes:
        return
    try:
        agreed = click.confirm(question, err=True)
    except click.Abort:
        click.echo(err=True)
        raise ConfigError("no answer was given, so nothing was changed", "Add --yes to go ahead.") from None
    if not agreed:
        raise HoldoverError("nothing was changed")


def parse_time(text: str, zone: tzinfo, option: str) -> int:
    try:
        return clock.millis(datetime.fromisoformat(text), zone)
    except (ValueError, OverflowError):
        raise ConfigError(f"{option} {text!r} is not a date", "Write it as 2026-03-13 or 2026-03-13T09:30.") from None


def parse_duration(text: str, option: str) -> int:
    units = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
    if not (text[:-1].isdecimal() and len(text) < 8 and text[-1] in units):
        raise ConfigError(f"{option} {text!r} is not a length of time", "Write it as 90m, 12h, 30d or 4w.")
    return int(text[:-1]) * units[text[-1]] * 1000


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _ProgressBar:
    """Appears only once the work has proved long."""

    def __init__(self) -> None:
        self._next_draw = time.monotonic() + 0.5

    def __call__(self, what: str, done: int, total: int) -> None:
        if time.monotonic() >= self._next_draw:
            self._next_draw = time.monotonic() + 0.1
            filled = 30 * done // max(total, 1)
            click.echo(f"\r\x1b[K{what} [{'#' * filled:-<30}] {done}/{total}", nl=False, err=True)

    def clear(self) -> None:
        click.echo("\r\x1b[K", nl=False, err=True)
