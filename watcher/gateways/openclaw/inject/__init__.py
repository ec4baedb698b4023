"""Appends a compaction entry to a live JSONL transcript, between turns. No byte of it is ever rewritten."""

import os
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

import orjson

from processors.turns import short_hash
from watcher import files
from watcher.errors import ConfigError, HoldoverError
from watcher.files import exists
from watcher.gateways.base import Agent
from watcher.gateways.common.values import Json, as_dict, as_id, as_text, dig
from watcher.gateways.openclaw.config import Config
from watcher.gateways.openclaw.hook.enabling import release
from watcher.gateways.openclaw.index import load_index
from watcher.gateways.openclaw.inject import lock
from watcher.gateways.openclaw.inject.branch import NotBetweenTurns, is_ours, read_branch
from watcher.gateways.openclaw.sessions.stores import Store, store_of
from watcher.gateways.openclaw.transcripts.files import first_entry

# Each was raced against a real gateway. Their neighbours were not, and the locking changes often.
SAFE_RELEASES = ((2026, 3, 13), (2026, 4, 15), (2026, 5, 7), (2026, 5, 12), (2026, 7, 35))
FIRST_TO_STEAL_LOCKS = (2026, 5, 12)  # from a process that is not OpenClaw
FIRST_TO_SUMMARISE_KEPT_TURNS = (2026, 4, 15)
FIRST_ON_SQLITE = (2026, 8, 1)
OWN_SUMMARY_HEADING = "# Summary of this session so far"
NOTHING_EARLIER = "Nothing came before the messages that follow."

_USE_THE_HOOK = "Run `holdover install`: its hook hands over on every release, from the first turn on."


class OpenClawInjector:
    def __init__(self, state_dir: Path, command: str) -> None:
        self._config, self._command = Config(state_dir), command

    @cached_property
    def _release(self) -> tuple[int, ...]:
        return release(self._config, self._command) or ()

    def check(self, agent: Agent) -> None:
        store = store_of(self._config, agent.id)
        if self._release >= FIRST_ON_SQLITE or (exists(store.database) and not exists(store.index_file)):
            raise ConfigError(f"cannot inject: agent {agent.id} keeps its sessions in SQLite", _USE_THE_HOOK)
        if not self._release:
            raise ConfigError(
                "cannot inject: the gateway's release is unknown",
                f"{_USE_THE_HOOK} Or put `openclaw` on the PATH, or set `gateway_command` in config.toml.",
            )
        if self._release not in SAFE_RELEASES:
            name = ".".join(map(str, self._release))
            raise ConfigError(f"cannot inject: it is not known to be safe on OpenClaw {name}", _USE_THE_HOOK)

    def caveats(self) -> list[str]:
        if self._release >= FIRST_TO_SUMMARISE_KEPT_TURNS:
            return []
        return ["When this release next compacts the session, its summary leaves out the turns before our entry."]

    def session_of(self, agent: Agent, key: str) -> str:
        store = store_of(self._config, agent.id)
        entry = _index_entry(store, key)
        header = first_entry(_transcript(store, entry)) if entry else {}
        return as_id((header.get("type") == "session" and header.get("id")) or entry.get("sessionId"))

    def live(self, agent: Agent, key: str) -> "LiveTranscript":
        self.check(agent)
        return LiveTranscript(store_of(self._config, agent.id), key, names_pid=self._release < FIRST_TO_STEAL_LOCKS)


class LiveTranscript:
    def __init__(self, store: Store, key: str, names_pid: bool) -> None:
        self._store, self._key, self._names_pid = store, key, names_pid
        self._path = self._idle_path()
        try:
            self._stamp = files.stamp(self._path.stat())
        except FileNotFoundError:
            raise NotBetweenTurns(key, "the session has no reply yet") from None
        # Read without the gateway's lock, so that a long transcript delays no turn.
        try:
            self._branch = read_branch(self._path, key)
        except HoldoverError:
            self._require_unchanged(self._path.stat())  # a rewrite under way looks like damage
            raise
        self.session_id, self.was_injected = self._branch.session_id, self._branch.was_injected
        newest = self._branch.newest_compaction
        self.in_force = as_id(newest.get("id")) if dig(newest, "details", "holdover", "handoff") is True else ""
        self.is_compacted_since = bool(newest) and not is_ours(newest)

    def carries(self, handoff: str) -> bool:
        newest = self._branch.newest_compaction
        return is_ours(newest) and newest.get("summary") == self._summary(handoff)

    def inject(self, handoff: str) -> str:
        entry = self._entry(handoff)
        with lock.held(self._path, self._key, self._names_pid):
            if self._idle_path() != self._path:
                raise NotBetweenTurns(self._key, "it has just been reset")
            self._append(orjson.dumps(entry) + b"\n")
        return str(entry["id"])

    def withdraw(self) -> None:
        self.inject("")

    def _summary(self, handoff: str) -> str:
        """The model is sent only the newest compaction, so ours has to repeat the session's own."""
        own = as_text(self._branch.own_compaction.get("summary"))
        if handoff and own:
            return f"{handoff}\n\n{OWN_SUMMARY_HEADING}\n{own}"
        return handoff or own or NOTHING_EARLIER

    def _entry(self, handoff: str) -> Json:
        branch, own = self._branch, self._branch.own_compaction
        return {
            "type": "compaction",
            "id": short_hash(branch.session_id, branch.leaf, self._stamp),
            "parentId": branch.leaf,
            "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            "summary": self._summary(handoff),
            "firstKeptEntryId": own.get("firstKeptEntryId") or own.get("id") or branch.root,
            "tokensBefore": own.get("tokensBefore", 0),
            "details": as_dict(own.get("details")) | {"holdover": {"handoff": bool(handoff)}},
        }

    def _idle_path(self) -> Path:
        entry = _index_entry(self._store, self._key)
        if entry.get("status") == "running":
            raise NotBetweenTurns(self._key, "a turn is running")
        return _transcript(self._store, entry)

    def _append(self, line: bytes) -> None:
        try:
            descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND)  # never created: a reset may have moved it
        except FileNotFoundError:
            raise NotBetweenTurns(self._key, "it has just been reset") from None
        try:
            self._require_unchanged(before := os.fstat(descriptor))
            if os.write(descriptor, line) < len(line):
                os.ftruncate(descriptor, before.st_size)
                raise HoldoverError(f"cannot write {self._path}: no room left", "Free some disk space, then try again.")
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

    def _require_unchanged(self, status: os.stat_result) -> None:
        if files.stamp(status) != self._stamp:
            raise NotBetweenTurns(self._key, "the gateway is writing it")


def _index_entry(store: Store, key: str) -> Json:
    return as_dict(load_index(store.index_file).get(key))


def _transcript(store: Store, entry: Json) -> Path:
    """Only the stored path's last part is used, as the state folder may be mounted elsewhere."""
    stored = as_text(entry.get("sessionFile")) or f"{as_id(entry.get('sessionId'))}.jsonl"
    name = stored.replace("\\", "/").replace("\0", "").rpartition("/")[2]
    paths = [folder / name for folder in reversed(store.folders)]
    return next(filter(exists, paths), paths[0])
