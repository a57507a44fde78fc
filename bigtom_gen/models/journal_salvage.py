"""Saving the calls of a journal that was cut short or otherwise damaged."""

import json
import logging
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bigtom_gen.core.requests import Reply
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import unused

log = logging.getLogger(__name__)

# So many unreadable rows in a row are taken for a table's end, since its true length may be lost.
LONGEST_GAP = 5_000


def salvage(path: Path, schema: str) -> None:
    """Replace a journal by one with its sound rows, and keep the damaged file beside it."""
    kept = path.with_name(unused(f"{path.name}.damaged", os.listdir(path.parent)))  # noqa: PTH208
    shutil.copyfile(path, kept)
    with TemporaryDirectory(dir=path.parent) as scratch:
        padded, mended = Path(scratch, "padded"), Path(scratch, "mended")
        shutil.copyfile(path, padded)
        _pad(padded)
        with closing(sqlite3.connect(padded)) as old, closing(sqlite3.connect(mended)) as new:
            new.executescript(schema)
            for table in ("calls", "wasted", "models"):
                for row in _rows(old, table):
                    if table == "models" or _is_whole(*row[:5]):
                        new.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)
            new.commit()
            (saved,) = new.execute("SELECT count(*) FROM calls").fetchone()
        mended.replace(path)
    log.warning("%s was damaged. %d calls were saved from it, and the file is kept as %s.", path, saved, kept.name)


def _pad(path: Path) -> None:
    """SQLite reads nothing from a file that is shorter than its header says."""
    with path.open("r+b") as file:
        header, size = file.read(32), path.stat().st_size
        stated = int.from_bytes(header[16:18]) * int.from_bytes(header[28:32])
        file.truncate(max(size, stated))


def _rows(database: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    last = 0
    for number in count(1):
        if number - last > LONGEST_GAP:
            return
        with suppress(sqlite3.Error):
            row = database.execute(f"SELECT * FROM {table} WHERE rowid = ?", (number,)).fetchone()
            if row and all("\0" not in str(value) for value in row):
                last = number
                yield row


def _is_whole(key: str, cap: int | None, model: str, asked: str, reply: str) -> bool:
    try:
        Reply(**json.loads(reply))
        return key == digest(model, json.loads(asked))
    except (TypeError, ValueError):
        return False
