"""Which session belongs to which key, by the gateway's own records."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from watcher.errors import HoldoverError, explain
from watcher.files import exists
from watcher.gateways.base import Agent, Index
from watcher.gateways.common.database import connect
from watcher.gateways.common.parsing import parse
from watcher.gateways.common.values import Json, as_dict, as_id, as_list, as_text
from watcher.gateways.openclaw.config import decode
from watcher.gateways.openclaw.sessions import resets
from watcher.gateways.openclaw.sessions.keys import belongs_to, is_recovered
from watcher.gateways.openclaw.sessions.names import parse_name
from watcher.gateways.openclaw.sessions.schema import holds_sessions
from watcher.gateways.openclaw.sessions.stores import Store, listing
from watcher.gateways.openclaw.sessions.windows import ARCHIVES, has_archives
from watcher.gateways.openclaw.transcripts.files import first_entry

_LOG_BYTES = 16 << 20


def build_index(state_dir: Path, store: Store, agent: Agent, unbound: Mapping[str, int | None]) -> Index:
    current, keys = _from_file(store.index_file, store.folders)
    if exists(store.database):
        _add_database(store.database, current, keys)
    keys = _usable(keys, agent)
    if missing := {session_id: at for session_id, at in unbound.items() if session_id not in keys}:
        keys = _usable(_search(state_dir, store, agent, missing), agent) | keys
    return Index({key: session_id for key, session_id in current.items() if _is_usable(key, agent)}, keys)


def _is_usable(key: str, agent: Agent) -> bool:
    return bool(key) and belongs_to(key, agent.id) and not is_recovered(key)


def _usable(keys: dict[str, str], agent: Agent) -> dict[str, str]:
    return {session_id: key for session_id, key in keys.items() if session_id and _is_usable(key, agent)}


def load_index(path: Path) -> Json:
    next_step = "No transcript was treated as an orphan. "
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return {}
    except OSError as error:
        explained = explain(error, "read", path)
        raise HoldoverError(explained.problem, next_step + explained.next_step) from error
    found, damaged = parse(decode(data) if b"\0" in data[:4] else data)
    if damaged or len(found) != 1:
        raise HoldoverError(f"cannot read {path}: it is not a JSON object", next_step + "Run `openclaw doctor`.")
    return found[0]


def _from_file(path: Path, folders: tuple[Path, ...]) -> tuple[dict[str, str], dict[str, str]]:
    current, keys = {}, {}
    family: dict[str, str] = {}
    for key, value in load_index(path).items():
        entry = as_dict(value)
        family |= dict.fromkeys(map(as_id, as_list(entry.get("usageFamilySessionIds"))), key)
        if session_id := as_id(entry.get("sessionId")):
            current[key] = _header_id(as_text(entry.get("sessionFile")), folders) or session_id
            keys[session_id] = keys[current[key]] = key
    return current, family | keys


def _header_id(session_file: str, folders: tuple[Path, ...]) -> str:
    """Only the file's name is used: the stored path is wrong once the state folder is moved or mounted elsewhere."""
    name = session_file.replace("\\", "/").rpartition("/")[2]
    for folder in folders if "\0" not in name and parse_name(name) else ():
        header = first_entry(folder / name)
        if header.get("type") == "session":
            return as_id(header.get("id"))
    return ""


def _add_database(path: Path, current: dict[str, str], keys: dict[str, str]) -> None:
    with connect(path) as database:
        if holds_sessions(database):
            if has_archives(database):
                keys.update(database.rows(f"SELECT session_id, session_key FROM {ARCHIVES}"))
            found = database.rows("SELECT session_id, session_key FROM session_windows")
            keys.update((session_id, key) for session_id, key in found if not is_recovered(key))
            current.update(database.rows("SELECT session_key, current_session_id FROM session_nodes"))


def _search(state_dir: Path, store: Store, agent: Agent, missing: Mapping[str, int | None]) -> dict[str, str]:
    """Weaker evidence comes first, so that stronger replaces it."""
    logged = [reset for reset in resets.logged_resets(state_dir, _LOG_BYTES) if belongs_to(reset.key, agent.id)]
    found = _by_time(logged, missing) | resets.slug_keys(agent.notes)
    found |= {reset.session_id: reset.key for reset in logged}
    found |= _from_side_files(store, missing)
    return {session_id: key for session_id, key in found.items() if session_id in missing}


def _by_time(logged: list[resets.Reset], missing: Mapping[str, int | None]) -> dict[str, str]:
    """A wrong key would hand one chat to another, so a reset counts only if it matches one archive and no rival."""
    logged, slack = sorted(logged), resets.SAME_RESET_MS
    nearby = {
        session_id: logged[bisect_left(logged, (at - slack,)) : bisect_left(logged, (at + slack,))]
        for session_id, at in missing.items()
        if at
    }
    claims = Counter(reset for near in nearby.values() for reset in near)
    return {
        session_id: near[0].key
        for session_id, near in nearby.items()
        if len({reset.key for reset in near}) == 1
        and all(claims[reset] == 1 and reset.session_id in ("", session_id) for reset in near)
    }


def _from_side_files(store: Store, missing: Mapping[str, int | None]) -> dict[str, str]:
    found: dict[str, str] = {}
    for folder in (store.imports, *store.folders):
        for entry in listing(folder):
            stem, is_trajectory, _ = entry.name.partition(".trajectory.jsonl")
            if is_trajectory and (name := parse_name(f"{stem}.jsonl")) and name.session_id in missing:
                first = first_entry(Path(entry.path))
                if key := as_text(first.get("sessionKey")):
                    found[as_id(first.get("sessionId"))] = key
            elif folder == store.imports and f"{store.index_file.name}.imported-" in entry.name:
                with suppress(HoldoverError):  # the gateway no longer uses it, so nobody would repair it
                    found |= _from_file(Path(entry.path), ())[1]
    return found
