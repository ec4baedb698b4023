"""The ledger's tables. A released migration never changes: add another."""

import sqlite3

from watcher.errors import HoldoverError

MIGRATIONS = [
    """
    CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

    CREATE TABLE sources (
        agent TEXT NOT NULL, name TEXT NOT NULL, session_id TEXT NOT NULL,
        stamp TEXT NOT NULL DEFAULT '', cursor TEXT NOT NULL DEFAULT '',
        lost_lines INTEGER NOT NULL DEFAULT 0, error TEXT NOT NULL DEFAULT '',
        PRIMARY KEY (agent, name)
    ) WITHOUT ROWID;

    CREATE TABLE bindings (
        agent TEXT NOT NULL, session_id TEXT NOT NULL, key TEXT NOT NULL, PRIMARY KEY (agent, session_id)
    ) WITHOUT ROWID;

    CREATE TABLE episodes (
        id TEXT PRIMARY KEY, agent TEXT NOT NULL, session_id TEXT NOT NULL, entry TEXT NOT NULL,
        key TEXT NOT NULL DEFAULT '', reason TEXT NOT NULL DEFAULT 'unknown',
        started_at INTEGER NOT NULL, ended_at INTEGER,
        last_turn_at INTEGER NOT NULL DEFAULT 0, last_human_at INTEGER NOT NULL DEFAULT 0,
        orphaned INTEGER NOT NULL DEFAULT 0, deleted INTEGER NOT NULL DEFAULT 0,
        group_sign INTEGER NOT NULL DEFAULT 0, automated_sign INTEGER NOT NULL DEFAULT 0,
        state TEXT NOT NULL DEFAULT 'pending', why TEXT NOT NULL DEFAULT '', flushed_at INTEGER
    );
    CREATE INDEX episodes_by_key ON episodes (agent, key, started_at);
    CREATE INDEX episodes_by_session ON episodes (agent, session_id);
    CREATE INDEX episodes_by_state ON episodes (agent, state);

    CREATE TABLE turns (
        n INTEGER PRIMARY KEY AUTOINCREMENT, episode TEXT NOT NULL,
        id TEXT NOT NULL, role TEXT NOT NULL, at INTEGER NOT NULL, text TEXT NOT NULL,
        sender TEXT NOT NULL, sender_name TEXT NOT NULL, is_owner INTEGER,
        tool TEXT NOT NULL, path TEXT NOT NULL, failed INTEGER NOT NULL,
        state TEXT NOT NULL DEFAULT 'new',
        UNIQUE (episode, id)
    );
    CREATE INDEX turns_in_order ON turns (episode, at);

    CREATE TABLE senders (
        episode TEXT NOT NULL, sender TEXT NOT NULL, is_owner INTEGER NOT NULL, PRIMARY KEY (episode, sender, is_owner)
    ) WITHOUT ROWID;

    CREATE TABLE summaries (
        episode TEXT NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL, text TEXT NOT NULL,
        active INTEGER NOT NULL DEFAULT 1, PRIMARY KEY (episode, id)
    );

    CREATE TABLE items (
        n INTEGER PRIMARY KEY, episode TEXT NOT NULL,
        kind TEXT NOT NULL, text TEXT NOT NULL, at INTEGER NOT NULL, turn TEXT NOT NULL,
        weight REAL NOT NULL, speaker TEXT NOT NULL, supersedes TEXT NOT NULL,
        fingerprint TEXT NOT NULL, block TEXT
    );
    CREATE INDEX items_by_episode ON items (episode, turn);
    CREATE INDEX items_by_fingerprint ON items (fingerprint, at);
    CREATE INDEX noted_items_by_time ON items (at) WHERE block IS NOT NULL;
    CREATE INDEX items_by_block ON items (block) WHERE block IS NOT NULL;

    CREATE TABLE changes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, agent TEXT NOT NULL, kind TEXT NOT NULL,
        summary TEXT NOT NULL, detail TEXT NOT NULL DEFAULT '{}', undone INTEGER NOT NULL DEFAULT 0
    );

    CREATE TABLE blocks (
        id TEXT NOT NULL, change INTEGER NOT NULL, agent TEXT NOT NULL, name TEXT NOT NULL, tags TEXT NOT NULL,
        episode TEXT NOT NULL, first_at INTEGER NOT NULL, last_at INTEGER NOT NULL,
        wanted TEXT NOT NULL, written TEXT NOT NULL, seen TEXT NOT NULL,
        state TEXT NOT NULL, placed TEXT NOT NULL, lead INTEGER NOT NULL, written_at INTEGER NOT NULL,
        restored INTEGER NOT NULL, urgent INTEGER NOT NULL, error TEXT NOT NULL,
        PRIMARY KEY (id)
    );
    CREATE INDEX blocks_by_name ON blocks (agent, name);
    CREATE INDEX blocks_by_state ON blocks (agent, state);
    CREATE INDEX blocks_by_episode ON blocks (episode);
    CREATE INDEX blocks_by_change ON blocks (change);

    CREATE TABLE files (
        agent TEXT NOT NULL, name TEXT NOT NULL, stamp TEXT NOT NULL DEFAULT '',
        others_length INTEGER NOT NULL DEFAULT 0, others_hash TEXT NOT NULL DEFAULT '',
        created INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (agent, name)
    ) WITHOUT ROWID;

    CREATE TABLE calls (
        id INTEGER PRIMARY KEY, agent TEXT NOT NULL, episode TEXT NOT NULL, day TEXT NOT NULL,
        tokens INTEGER NOT NULL, pid INTEGER NOT NULL, open_until INTEGER NOT NULL
    );
    CREATE INDEX calls_by_day ON calls (agent, day);

    CREATE TABLE pieces (n INTEGER PRIMARY KEY, episode TEXT NOT NULL, parts TEXT NOT NULL, items TEXT NOT NULL);

    CREATE TABLE drafts (
        n INTEGER PRIMARY KEY, agent TEXT NOT NULL, episode TEXT NOT NULL,
        first_at INTEGER NOT NULL, last_at INTEGER NOT NULL, written_at INTEGER NOT NULL,
        notes_hash TEXT NOT NULL, bad_answers INTEGER NOT NULL
    );

    CREATE TABLE snapshots (
        agent TEXT NOT NULL, name TEXT NOT NULL, call INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (agent, name)
    );

    CREATE TABLE journal (n INTEGER PRIMARY KEY, kind TEXT NOT NULL, record TEXT NOT NULL, done INTEGER NOT NULL);
    CREATE INDEX journal_by_kind ON journal (kind);
    """,
    """
    ALTER TABLE items ADD COLUMN stable_id TEXT NOT NULL DEFAULT '';
    ALTER TABLE items ADD COLUMN state TEXT NOT NULL DEFAULT 'current';
    ALTER TABLE items ADD COLUMN due TEXT NOT NULL DEFAULT '';
    ALTER TABLE items ADD COLUMN until TEXT NOT NULL DEFAULT '';
    ALTER TABLE items ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE items ADD COLUMN revises REAL NOT NULL DEFAULT 0.5;
    ALTER TABLE items ADD COLUMN journaled INTEGER NOT NULL DEFAULT 1;
    UPDATE items SET journaled = 0 WHERE block IS NOT NULL;
    CREATE INDEX items_to_journal ON items (n) WHERE NOT journaled;

    CREATE TABLE identities (
        episode TEXT NOT NULL, mark TEXT NOT NULL, at INTEGER NOT NULL, id TEXT NOT NULL,
        kind TEXT NOT NULL, weight REAL NOT NULL, supersedes TEXT NOT NULL, state TEXT NOT NULL, revises REAL NOT NULL,
        PRIMARY KEY (episode, mark, at)
    ) WITHOUT ROWID;

    CREATE TABLE decisions (
        n INTEGER PRIMARY KEY, id TEXT NOT NULL, item TEXT NOT NULL, action TEXT NOT NULL, decider TEXT NOT NULL,
        undone INTEGER NOT NULL DEFAULT 0
    );
    CREATE INDEX decisions_by_id ON decisions (id);
    CREATE INDEX decisions_by_item ON decisions (item);

    CREATE TABLE identity (name TEXT NOT NULL);
    INSERT INTO identity VALUES (hex(randomblob(8)));
    CREATE TABLE revisions (n INTEGER PRIMARY KEY AUTOINCREMENT, episode TEXT NOT NULL, at INTEGER NOT NULL);
    CREATE TRIGGER turn_removed AFTER DELETE ON turns
        BEGIN INSERT INTO revisions (episode, at) VALUES (old.episode, old.at); END;
    CREATE TRIGGER turn_revised AFTER UPDATE OF at, text, path, sender, is_owner ON turns
        BEGIN INSERT INTO revisions (episode, at) VALUES (old.episode, min(old.at, new.at)); END;
    CREATE TRIGGER turn_rerouted AFTER UPDATE OF state ON turns WHEN 'abandoned' IN (old.state, new.state)
        BEGIN INSERT INTO revisions (episode, at) VALUES (old.episode, old.at); END;
    """,
]


def is_current(database: sqlite3.Connection) -> bool:
    return _version(database) == len(MIGRATIONS)


def migrate(database: sqlite3.Connection, name: object) -> None:
    while (version := _version(database)) < len(MIGRATIONS):
        with database:
            database.execute("BEGIN IMMEDIATE")
            if _version(database) == version:
                for statement in MIGRATIONS[version].split(";\n"):
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {version + 1}")
    if version > len(MIGRATIONS):
        raise HoldoverError(
            f"{name} has format {version}, and this holdover reads up to {len(MIGRATIONS)}",
            "Upgrade holdover. The ledger was not changed.",
        )


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])
