"""`pause` and `resume`."""

import click

from watcher import clock
from watcher.cli.common import conclude, json_option, new_report, parse_duration, with_sidecar
from watcher.ingest.erasures import FOREVER, paused_until
from watcher.ledger import journal
from watcher.sidecar import Sidecar


@click.command()
@click.argument("duration", required=False)
@json_option
@with_sidecar
def pause(sidecar: Sidecar, duration: str | None, as_json: bool) -> None:
    """Never remember what is said for DURATION (such as 90m or 2d), or until `holdover resume`.

    Earlier talk is still saved and handed over. The gateway keeps its own transcripts as usual.
    """
    now = clock.now()
    until = now + parse_duration(duration, "DURATION") if duration else FOREVER
    # Telegram gives a message's time in whole seconds, so the next one may seem to come before now.
    journal.append(sidecar.ledger, [{"kind": "pause", "at": now - now % 1000, "until": until}])
    end = clock.minute(until, sidecar.zone) if duration else "`holdover resume`"
    fields = {"paused": True, "until": clock.iso(until, sidecar.zone) if duration else None}
    conclude(new_report(), as_json, fields, [f"Paused. Nothing said until {end} will be remembered."])


@click.command()
@json_option
@with_sidecar
def resume(sidecar: Sidecar, as_json: bool) -> None:
    """End a pause. What was said during it stays unremembered."""
    was_paused, now = paused_until(sidecar.ledger) is not None, clock.now()
    if was_paused:
        journal.append(sidecar.ledger, [{"kind": "pause", "at": now, "until": now}])
    conclude(new_report(), as_json, {"paused": False, "until": None}, ["Resumed." if was_paused else "Not paused."])
