"""Where one agent's sessions are kept."""

import os
from pathlib import Path
from typing import NamedTuple

from watcher.errors import explain
from watcher.files import exists
from watcher.gateways.openclaw.config import Config

DATABASE_NAME = "openclaw-agent.sqlite"
INDEX_NAME = "sessions.json"


class Store(NamedTuple):
    folders: tuple[Path, ...]  # of transcript files
    imports: Path  # the copies that the upgrade to SQLite left
    index_file: Path
    database: Path


def store_of(config: Config, agent_id: str) -> Store:
    root = config.state_dir / "agents" / agent_id
    usual = root / "sessions"
    template = config.text(config.get("session", "store"))
    index = config.location(template.replace("{agentId}", agent_id)) if template else usual / INDEX_NAME
    folders = tuple(dict.fromkeys((usual, index.parent)))
    return Store(folders, index.parent.parent / "session-sqlite-import-archive", index, _database_for(index, agent_id))


def _database_for(index: Path, agent_id: str) -> Path:
    if index.name != INDEX_NAME:
        shared = index.with_suffix(".sqlite")
    elif index.match("agents/*/sessions/*"):
        return index.parent.parent / "agent" / DATABASE_NAME
    else:
        shared = index.with_name(DATABASE_NAME)
    own = shared.with_suffix(f".{agent_id}.sqlite")
    return own if exists(own) else shared


def listing(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except FileNotFoundError:
        return []
    except OSError as error:
        raise explain(error, "list", folder) from error
