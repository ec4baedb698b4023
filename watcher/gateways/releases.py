"""Which release of a gateway this is, and whether holdover's tests run against it."""

from watcher.gateways.base import Gateway

TESTED_OPENCLAW = ("2026.3.13", "2026.7.35", "2026.9.6")


def describe_release(gateway: Gateway, command: str) -> tuple[str, bool]:
    """Hermes is judged by its schema when its store is read. aish has never been run."""
    if gateway.name != "openclaw":
        return gateway.name, gateway.name == "hermes"
    from watcher.gateways.openclaw.config import Config
    from watcher.gateways.openclaw.hook.enabling import release

    number = ".".join(map(str, release(Config(gateway.state_dir), command) or ()))
    return f"OpenClaw {number or 'of an unknown release'}", number in TESTED_OPENCLAW
