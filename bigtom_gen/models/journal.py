"""The journal of finished calls: what makes every command resumable."""

import json
import sqlite3
from dataclasses import asdict
from pathlib import Path

from bigtom_gen.errors import Incomplete, InputError
from bigtom_gen.models.calls import Reply

FILE = "journal.sqlite"
FORMAT = 1

_SCHEMA = """
CREATE TABLE IF NOT EXISTS calls (
    key TEXT NOT NULL,
    max_tokens INTEGER,
    model TEXT NOT NULL,
    request TEXT NOT NULL,
    reply TEXT NOT NULL,
    finished TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX IF NOT EXISTS calls_by_key ON calls (key);
"""


class Journal:
    """While it is open, no other process can open it, which makes it the lock on its folder too."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE
        folder.mkdir(parents=True, exist_ok=True)
        try:
            self._db = sqlite3.connect(self._path, isolation_level=None, timeout=0)
        except sqlite3.Error as error:
            raise InputError(f"{self._path}: {error}. Choose a folder that you can write to.") from None
        try:
            self._prepare()
        except BaseException:
            self._db.close()
            raise

    def _prepare(self) -> None:
        try:
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if (found := self._db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
                raise InputError(f"{self._path}: format {found} is unknown to this release. Upgrade bigtom-gen.")
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.executescript(f"PRAGMA synchronous = NORMAL; {_SCHEMA} PRAGMA user_version = {FORMAT};")
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"{self._path.parent} is in use by another command. Wait for it to end.") from None
            raise InputError(f"{self._path}: {error}. Restore it, or move it away to ask everything again.") from None

    def find(self, key: str, max_tokens: int | None) -> Reply | None:
        """Find the reply under this cap, or one that finished under another cap and fits this one."""
        rows = self._db.execute(
            "SELECT max_tokens, reply FROM calls WHERE key = ? ORDER BY max_tokens IS NOT ?, rowid", (key, max_tokens)
        )
        for cap, stored in rows.fetchall():
            reply = Reply(**json.loads(stored), reused=True)
            length = reply.output_tokens or cap
            fits = max_tokens is None or length is None or length <= max_tokens
            if cap == max_tokens or (reply.finish != "length" and fits):
                return reply
        return None

    def record(self, key: str, max_tokens: int | None, model: str, request: object, reply: Reply) -> None:
        stored = {name: value for name, value in asdict(reply).items() if name != "reused"}
        try:
            self._db.execute(
                "INSERT INTO calls (key, max_tokens, model, request, reply) VALUES (?, ?, ?, ?, ?)",
                (key, max_tokens, model, json.dumps(request), json.dumps(stored)),
            )
        except sqlite3.Error as error:
            raise Incomplete(f"{self._path}: {error}. Mend that, then run the same command again.") from None

    def close(self) -> None:
        self._db.close()
