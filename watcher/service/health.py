"""What keeps an installed service from doing its work. Having no service is not a problem."""

from collections.abc import Iterator
from pathlib import Path

from watcher.errors import HoldoverError
from watcher.gateways import open_gateway
from watcher.service import environment, unit_files
from watcher.service.instance import LINGER, Instance, installed
from watcher.service.unit_files import WATCH
from watcher.sidecar import Sidecar

REINSTALL = "Run `holdover install`."


def problems(state_dir: Path) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    for instance in installed(state_dir):
        try:
            found += _in_files(instance, state_dir)
            found += _at_run_time(instance) if instance.manager.answers() else ()
        except HoldoverError as error:
            found.append((error.problem, error.next_step))
    secrets = environment.secrets_file(state_dir)
    if secrets.exists() and secrets.stat().st_mode & 0o077:
        found.append((f"{secrets} is open to other users", "Set its mode to 600."))
    return found


def _in_files(instance: Instance, state_dir: Path) -> Iterator[tuple[str, str]]:
    manager = instance.manager
    for name, text in unit_files.templates(manager.scope).items():
        if not (path := manager.folder / name).exists() or path.read_bytes() != text:
            yield f"{path} is missing, outdated or edited", REINSTALL
    lines = instance.drop_in(WATCH).read_text("utf-8", "replace").splitlines()
    if not any(unit_files.is_our_program(line, state_dir) for line in lines):
        yield f"{instance.watch} runs another copy of holdover, or one that is gone", REINSTALL
    if not instance.is_enabled(instance.watch):
        yield f"{instance.watch} is not enabled, so it will not start after a reboot", REINSTALL
    if manager.scope == "system" and set(unit_files.sandbox_openings(Sidecar(open_gateway(state_dir)))) - set(lines):
        yield f"a workspace or export folder is newer than the sandbox of {instance.watch}", REINSTALL


def _at_run_time(instance: Instance) -> Iterator[tuple[str, str]]:
    manager = instance.manager
    if manager.show(instance.watch, "ActiveState") != "active":
        start = manager.spell("systemctl", "restart", instance.watch)
        yield (
            f"{instance.watch} is not running",
            f"See why with `{instance.log_command(instance.watch)}`, then `{start}`.",
        )
    if manager.show(instance.maintain, "ActiveState") == "failed":
        yield "the last `holdover maintain` failed", f"See why with `{instance.log_command(instance.maintain)}`."
    if manager.ends_at_logout():
        yield f"{instance.watch} stops when you log out", f"Run `{LINGER}`."
