"""The text of the units: the shipped templates, and the drop-in that fits them to one gateway."""

import glob
import os
import re
import sys
from hashlib import sha256
from pathlib import Path

from watcher import invocation
from watcher.errors import ConfigError
from watcher.service import environment
from watcher.sidecar import Sidecar

WATCH, MAINTAIN, TIMER = "holdover@.service", "holdover-maintain@.service", "holdover-maintain@.timer"
COMMANDS = {WATCH: "watch", MAINTAIN: "maintain"}
DROP_IN = "00-holdover.conf"  # first in order, so that the user's drop-ins win
LONGEST_INSTANCE = 200  # a unit's name, and a file's, has at most 255 bytes
_HERE = Path(__file__).parent
_TEMPORARY = ("/tmp", "/var/tmp")


def templates(scope: str) -> dict[str, bytes]:
    packaged = _HERE / "units"
    folder = packaged if packaged.is_dir() else _HERE.parents[1] / "systemd"
    return {
        path.name: path.read_bytes() for path in (folder / scope / WATCH, folder / scope / MAINTAIN, folder / TIMER)
    }


def instance(state_dir: Path) -> str:
    """What `systemd-escape --path` gives for the real folder, or its hash if that is too long."""
    path = os.fsencode(state_dir.resolve()).strip(b"/")
    escaped = re.sub(rb"^\.|[^\w:./]", lambda match: rb"\x%02x" % match[0][0], path).replace(b"/", b"-")
    return escaped.decode() if len(escaped) <= LONGEST_INSTANCE else sha256(path).hexdigest()[:16]


def drop_in(template: str, scope: str, sidecar: Sidecar) -> str:
    state_dir = sidecar.gateway.state_dir
    # This setting takes no quotes, and is a pattern.
    secrets = _literal(glob.escape(str(environment.secrets_file(state_dir))).replace("\\", "\\\\"))
    lines = [
        "# `holdover install` replaces this file. Put your own settings in another one beside it.",
        "[Service]",
        "ExecStart=",
        exec_start(template, state_dir),
        *(f"Environment={_quoted(f'{name}={value}')}" for name, value in environment.inherited().items()),
        f"EnvironmentFile=-{secrets}",
        *(sandbox_openings(sidecar) if scope == "system" else ()),
    ]
    return "\n".join(lines) + "\n"


def exec_start(template: str, state_dir: Path) -> str:
    command = invocation.command(COMMANDS[template], state_dir)
    if re.search(r"""["'\\]""", command[0]):  # systemd refuses these in a program's name, but not in an argument
        command.insert(0, "/usr/bin/env")
    # The colon keeps $ as it is.
    return "ExecStart=:" + " ".join(map(_quoted, command))


def is_our_program(line: str, state_dir: Path) -> bool:
    """The state folder is left out of it, since a link gives one folder two names."""
    return line.partition('"--state-dir"')[0] == exec_start(WATCH, state_dir).partition('"--state-dir"')[0]


def sandbox_openings(sidecar: Sidecar) -> list[str]:
    folders = [sidecar.gateway.state_dir, sidecar.home.path]
    for agent in sidecar.agents:
        export = sidecar.settings(agent).reindex.export
        folders += [agent.workspace, agent.notes, sidecar.home.path / Path(export).expanduser()]
    real = {folder.resolve() for folder in folders}
    needed = (*real, Path(sys.prefix).resolve(), _HERE.resolve())
    shares_tmp = any(path.is_relative_to(folder) for path in needed for folder in _TEMPORARY)
    real |= set(map(Path, _TEMPORARY if shares_tmp else ()))
    outermost = sorted(folder for folder in real if real.isdisjoint(folder.parents))
    lines = ["ReadWritePaths=", *(f"ReadWritePaths={_quoted(f'-{folder}')}" for folder in outermost)]
    return [*lines, "PrivateTmp=no"] if shares_tmp else lines


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", _literal(text)) + '"'


def _literal(text: str) -> str:
    if re.search("[\x00-\x1f\x7f\ud800-\udfff]", text):
        raise ConfigError(
            f"a systemd unit cannot hold {text!r}: it has a control character or is not UTF-8",
            "Rename it, or run `holdover install --no-service`.",
        )
    return text.replace("%", "%%")
