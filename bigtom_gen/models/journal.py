"""The journal of finished calls: what makes every command resumable."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from pathlib import Path

from bigtom_gen.errors import Incomplete, InputError
from bigtom_gen.models.calls import Call, Reply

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

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.folder, self._path = folder, folder / FILE
        # The replies of a batch are new to the command that picks it up, though it reads them from here.
        self._collected: set[str] = set()
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        try:
            place = self._path if create or self._path.exists() else ":memory:"
            self._db = sqlite3.connect(place, isolation_level=None, timeout=0)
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
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY):
                raise self._unwritable(error) from None
            raise InputError(f"{self._path}: {error}. Restore it, or move it away to ask everything again.") from None

    def find(self, call: Call) -> Reply | None:
        """Find the reply under this cap, or one that finished under another cap and fits this one."""
        rows = self._db.execute(
            "SELECT max_tokens, reply FROM calls WHERE key = ? ORDER BY max_tokens IS NOT ?, rowid",
            (call.key, call.cap),
        )
        for cap, stored in rows.fetchall():
            reply = Reply(**json.loads(stored), reused=call.key not in self._collected)
            length = reply.output_tokens or cap
            fits = call.cap is None or length is None or length <= call.cap
            if cap == call.cap or (reply.finish != "length" and fits):
                return reply
        return None

    def has(self, call: Call) -> bool:
        query = "SELECT 1 FROM calls WHERE key = ? AND max_tokens IS ?"
        return bool(self._db.execute(query, (call.key, call.cap)).fetchone())

    def calls(self, model: str) -> Iterator[tuple[Call, Reply]]:
        query = "SELECT key, max_tokens, request, reply FROM calls WHERE model = ?"
        for key, cap, asked, reply in self._db.execute(query, (model,)):
            yield Call(key, cap, json.loads(asked)), Reply(**json.loads(reply))

    def record(self, call: Call, model: str, reply: Reply) -> None:
        self._collected.update([call.key] if reply.batched else [])
        stored = {name: value for name, value in vars(reply).items() if name != "reused"}
        try:
            self._db.execute(
                "INSERT INTO calls (key, max_tokens, model, request, reply) VALUES (?, ?, ?, ?, ?)",
                (call.key, call.cap, model, json.dumps(call.asked), json.dumps(stored)),
            )
        except sqlite3.Error as error:
            raise self._unwritable(error) from None

    def _unwritable(self, error: sqlite3.Error) -> Incomplete:
        return Incomplete(f"{self._path}: {error}. Let it be written, then run the same command again.")

    def close(self) -> None:
        self._db.close()


def locked(folder: Path) -> AbstractContextManager[object]:
    """Keep other commands from writing to a folder."""
    return closing(Journal(folder))
