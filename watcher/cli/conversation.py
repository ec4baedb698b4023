"""Which conversation a preview is for."""

import click

from watcher.errors import ConfigError
from watcher.gateways.base import Agent, Ask
from watcher.ledger import episodes
from watcher.recall.asker import Asker
from watcher.sidecar import Sidecar

key_option = click.option(
    "--session-key", "key", metavar="KEY", help="Such as agent:main:main. Default: the owner's only conversation."
)
_MOST_KEYS = 10_000


def chosen(sidecar: Sidecar, key: str | None, agent_id: str | None) -> tuple[Agent, str]:
    known = episodes.recent_keys(sidecar.ledger, _MOST_KEYS)
    found = [
        (agent, candidate)
        for candidate in (known if key is None else [key])
        for agent in sidecar.chosen(agent_id)
        if episodes.of_key(sidecar.ledger, agent.id, candidate)
    ]
    if key is None:
        found = [
            (agent, own) for agent, own in found if Asker(sidecar, agent, Ask("recall", agent.id, own, "")).is_owners()
        ]
    if len(found) == 1 or found and key is not None:
        return found[0]
    if found:
        listed = ", ".join(own for _, own in found[:5])
        raise ConfigError("the owner has several conversations", f"Name one with --session-key. Recent ones: {listed}.")
    hint = f"Recent ones: {', '.join(known[:5])}. " if known else ""
    if key is None:
        hint = f"Name one with --session-key. {hint}" if known else ""
    problem = (
        "no recent conversation is known to be the owner's" if key is None else f"there is no recent conversation {key}"
    )
    raise ConfigError(problem, f"{hint}`holdover run --all` reads older ones.")
