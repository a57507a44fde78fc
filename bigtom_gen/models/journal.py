"""The journal of finished calls: what makes every command resumable."""

import asyncio
import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path

from bigtom_gen.core.errors import Incomplete, InputError
from bigtom_gen.core.requests import Reply
from bigtom_gen.models.calls import Call
from bigtom_gen.models.journal_salvage import salvage
from bigtom_gen.store.locks import in_use

FILE = "journal.sqlite"
FORMAT = 1
# So many writes are flushed at once. After them, that may take a share of the time, and the rest wait a moment.
FLUSHED_FIRST, FLUSH_SHARE, FLUSH_LATER_S = 40, 0.01, 0.2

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
CREATE TABLE IF NOT EXISTS wasted (key TEXT, max_tokens INTEGER, model TEXT, request TEXT, reply TEXT);
CREATE TABLE IF NOT EXISTS models (handle TEXT PRIMARY KEY, identity TEXT NOT NULL);
"""


class Journal:
    """While it is open, no other process can open it."""

    def __init__(self, folder: Path, *, create: bool = True) -> None:
        self.folder, self._path = folder, folder / FILE
        # The replies of a batch are new to the command that picks it up, though it reads them from here.
        self._collected: set[str] = set()
        self._opened, self._flushing, self._writes = time.monotonic(), 0.0, 0
        self._timer: asyncio.TimerHandle | None = None
        if create:
            folder.mkdir(parents=True, exist_ok=True)
        # Whether answers that stand elsewhere in the folder may be missing here.
        self.has_gaps = not self._path.exists() or not self._path.stat().st_size
        if not self._open(self._path if create or self._path.exists() else ":memory:"):
            salvage(self._path, _SCHEMA)
            self.has_gaps = self._open(self._path)

    def _open(self, place: Path | str) -> bool:
        """Return whether the file is sound. Otherwise it is left closed."""
        try:
            self._db = sqlite3.connect(place, isolation_level=None, timeout=0)
        except sqlite3.Error as error:
            raise InputError(f"{self._path}: {error}. Choose a folder that you can write to.") from None
        is_sound = False
        try:
            return (is_sound := self._prepare())
        finally:
            if not is_sound:
                self._db.close()

    def _prepare(self) -> bool:
        try:
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if (found := self._pragma("user_version")) > FORMAT:
                raise InputError(f"{self._path}: format {found} is unknown to this release. Upgrade bigtom-gen.")
            is_cut = self._path.exists() and self._path.stat().st_size % self._pragma("page_size")
            if is_cut or self._db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                return False
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.executescript(f"PRAGMA synchronous = NORMAL; {_SCHEMA} PRAGMA user_version = {FORMAT};")
            # `_flush` sees to that.
            self._db.execute("PRAGMA wal_autocheckpoint = 0")
        except sqlite3.Error as error:
            code = error.sqlite_errorcode & 0xFF
            if code == sqlite3.SQLITE_CORRUPT:
                return False
            if code == sqlite3.SQLITE_BUSY:
                raise in_use(self.folder) from None
            if code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_FULL, sqlite3.SQLITE_READONLY):
                raise self._unwritable(error) from None
            raise InputError(f"{self._path}: {error}. Restore it, or move it away to go on without it.") from None
        return True

    def _pragma(self, name: str) -> int:
        return int(self._db.execute(f"PRAGMA {name}").fetchone()[0])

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

    def calls(self, model: str, *, wasted: bool = False) -> Iterator[tuple[Call, Reply]]:
        query = f"SELECT key, max_tokens, request, reply FROM {'wasted' if wasted else 'calls'} WHERE model = ?"
        for key, cap, asked, reply in self._db.execute(query, (model,)):
            yield Call(key, cap, json.loads(asked)), Reply(**json.loads(reply))

    def served(self) -> dict[str, list[str]]:
        """For each model that has calls here, the names that its server gave, in their order."""
        return _served(self._db)

    def identities(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT handle, identity FROM models"))

    def bind(self, identities: Mapping[str, str]) -> None:
        for pair in identities.items() - self.identities().items():
            self._write("INSERT OR REPLACE INTO models VALUES (?, ?)", *pair)

    def record(self, call: Call, model: str, reply: Reply, *, wasted: bool = False) -> None:
        """What is `wasted` was paid for and answers nothing, so it counts only toward the cost."""
        self._collected.update([call.key] if reply.batched else [])
        stored = {name: value for name, value in vars(reply).items() if name != "reused"}
        self._write(
            f"INSERT INTO {'wasted' if wasted else 'calls'} (key, max_tokens, model, request, reply) "
            "VALUES (?, ?, ?, ?, ?)",
            *(call.key, call.cap, model, json.dumps(call.asked), json.dumps(stored)),
        )

    def _write(self, statement: str, *values: object) -> None:
        try:
            self._db.execute(statement, values)
        except sqlite3.Error as error:
            raise self._unwritable(error) from None
        self._writes += 1
        if self._writes <= FLUSHED_FIRST or self._flushing < FLUSH_SHARE * (time.monotonic() - self._opened):
            self._flush()
        elif not self._timer:
            self._timer = asyncio.get_running_loop().call_later(FLUSH_LATER_S, self._flush)

    def _flush(self) -> None:
        """Move what SQLite holds in its file -wal to the journal itself, so that a copy of that one file has it all."""
        self._cancel_flush()
        started = time.monotonic()
        # What cannot be moved is still safe where it is.
        with suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint")
        self._flushing += (time.monotonic() - started) * (self._writes > FLUSHED_FIRST)

    def _cancel_flush(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _unwritable(self, error: sqlite3.Error) -> Incomplete:
        return Incomplete(f"{self._path}: {error}. Let it be written, then run the same command again.")

    def close(self) -> None:
        self._cancel_flush()
        self._db.close()


def _served(database: sqlite3.Connection) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    query = "SELECT model, json_extract(reply, '$.served_by') FROM calls GROUP BY 1, 2 ORDER BY min(rowid)"
    for model, name in database.execute(query):
        found.setdefault(model, []).extend([name] if name else [])
    return found


def served_in(folder: Path) -> dict[str, list[str]]:
    """As `Journal.served`, without locking or changing the file. One that cannot be read tells nothing."""
    address = f"{(folder / FILE).resolve().as_uri()}?immutable=1&mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as database:
        return _served(database)
    return {}
