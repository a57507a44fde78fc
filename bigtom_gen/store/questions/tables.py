"""Files of questions as rows of named cells. Nothing here knows what the columns mean."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import MAX_TEXT_BYTES, json_lines, opened, read_json
from bigtom_gen.core.text import column_name

HUB = "hf/"
DELIMITED = (".csv", ".tsv", ".tab", ".txt", "")
HEADER_WITHIN, MAX_CELL = 30, 10**6
# How well a row's cells would serve as the header.
HeaderFit = Callable[[Sequence[str]], int]


class Row(NamedTuple):
    """`part` is the name of its file or sheet."""

    place: str
    cells: Mapping[str, Any]
    part: str = ""


def is_empty(cell: Any) -> bool:
    """pandas writes NaN, which differs from itself, for an empty cell."""
    return cell is None or cell != cell or cell in ([], {}) or (isinstance(cell, str) and not cell.strip())


def read_rows(source: str, part: str | None, fit: HeaderFit) -> Iterator[Row]:
    """Empty rows are passed over."""
    path, suffix = Path(source), Path(source).suffix.lower()
    if path.is_dir() or (source.startswith(HUB) and not path.exists()):
        rows = _dataset(source, part)
    elif not path.exists():
        raise InputError(f"{source}: no such file. A dataset on the Hugging Face Hub is given as hf/OWNER/NAME.")
    elif suffix in (".xlsx", ".xlsm"):
        rows = _workbook(path, part, fit)
    elif suffix == ".json":
        rows = _json(path, part)
    elif part:
        raise InputError(f"{path} has no parts. --part picks a sheet, a list in a JSON file, or a dataset's split.")
    elif suffix in (".jsonl", ".ndjson"):
        rows = (_record(place, value, path.stem) for place, value in json_lines(path))
    elif suffix == ".parquet":
        rows = _parquet(path)
    elif suffix in DELIMITED:
        rows = _under_header(delimited(path, fit), str(path), path.stem, fit)
    else:
        raise InputError(f"{path}: {suffix} files cannot be read. Save it as CSV, XLSX, JSON, JSON Lines or parquet.")
    return (row for row in rows if not all(map(is_empty, row.cells.values())))


def delimited(path: Path, fit: HeaderFit) -> Iterator[list[str]]:
    """The separator is the one that gives the best header."""
    csv.field_size_limit(MAX_CELL)
    with opened(path, MAX_TEXT_BYTES) as file:
        head, done = list(islice(file, HEADER_WITHIN)), 0

        def merit(mark: str) -> tuple[int, int]:
            rows = csv.reader((line[: MAX_CELL // HEADER_WITHIN] for line in head), delimiter=mark)
            return max(((fit(cells), len(cells)) for cells in rows), default=(0, 0))

        try:
            for cells in csv.reader(chain(head, file), _Dialect, delimiter=max(",;\t|", key=merit)):
                done += 1
                yield cells
        except csv.Error as error:
            raise InputError(
                f"{path}, row {done + 1}: not readable as CSV ({error}). Look for a stray quote."
            ) from None


class _Dialect(csv.excel):
    skipinitialspace = strict = True


def _under_header(table: Iterable[Sequence[Any]], where: str, part: str, fit: HeaderFit) -> Iterator[Row]:
    """Whatever stands above the header is a title."""
    numbered = enumerate(table, 1)
    head = list(islice(numbered, HEADER_WITHIN))
    titles = [["" if is_empty(cell) else str(cell) for cell in cells] for _, cells in head]
    if not any(map(any, titles)):
        return
    top = max(range(len(head)), key=lambda n: (fit(titles[n]), sum(map(bool, titles[n])) > 1))
    names = _named(titles[top], f"{where}, row {top + 1}")
    for number, cells in chain(head[top + 1 :], numbered):
        place = f"{where}, row {number}"
        if not all(map(is_empty, cells[len(names) :])):
            raise InputError(
                f"{place}: the row has {len(cells)} cells, and the header {len(names)}. Put quotes around any cell "
                "that holds the separator."
            )
        if list(cells) != list(head[top][1]):
            yield Row(
                place,
                {name: cell for name, cell in zip(names, chain(cells, [None] * len(names)), strict=False) if name},
                part,
            )


def _named(titles: Iterable[object], place: str) -> list[str]:
    names = list(map(column_name, titles))
    if len(set(filter(None, names))) < sum(map(bool, names)):
        raise InputError(f"{place}: two columns are named {max(filter(None, names), key=names.count)!r}. Rename one.")
    return names


def _record(place: str, value: Any, part: str) -> Row:
    if not isinstance(value, dict):
        raise InputError(f"{place}: a question is an object with a story, a question and an answer, not {value!r:.40}.")
    return Row(place, dict(zip(_named(value, place), value.values(), strict=True)), part)


def _numbered(where: str, values: Iterable[Any], part: str) -> Iterator[Row]:
    return (_record(f"{where}, row {number}", value, part) for number, value in enumerate(values, 1))


def _json(path: Path, part: str | None) -> Iterator[Row]:
    """A list of questions, an object that holds such a list, or JSON Lines under this suffix."""
    with opened(path, MAX_TEXT_BYTES) as file:
        is_lines = all(re.fullmatch(r"\s*\{.*\}\s*", file.readline(MAX_CELL)) for _ in range(2))
    value = [each for _, each in json_lines(path)] if is_lines else read_json(path)
    if isinstance(value, dict):
        lists = [name for name, own in value.items() if isinstance(own, list) and own and isinstance(own[0], dict)]
        value = value[_chosen(lists, part, f"{path}", "list")] if lists else [value]
    if not isinstance(value, list):
        raise InputError(f"{path}: no list of questions.")
    # Each record is let go once it is read.
    value.reverse()
    return _numbered(str(path), (value.pop() for _ in range(len(value))), path.stem)


def _parquet(path: Path) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq
    from datasets import Features

    try:
        file = pq.ParquetFile(path)
        rows = (row for batch in file.iter_batches(1000) for row in batch.to_pylist())
        yield from _numbered(str(path), _with_labels(rows, Features.from_arrow_schema(file.schema_arrow)), path.stem)
    except (pa.ArrowException, ValueError) as error:
        raise InputError(f"{path}: not readable as parquet ({str(error).rstrip('.')}).") from None


def _workbook(path: Path, part: str | None, fit: HeaderFit) -> Iterator[Row]:
    """All the sheets that have a header as good as the best, unless one is named."""
    from openpyxl import load_workbook

    try:
        book = load_workbook(path, read_only=True, data_only=True)
    except (BadZipFile, KeyError) as error:
        raise InputError(f"{path}: not readable as a workbook ({error}).") from None
    try:
        sheets = [book[_chosen(book.sheetnames, part, str(path), "sheet")]] if part else book.worksheets
        heads = (sheet.iter_rows(max_row=HEADER_WITHIN, values_only=True) for sheet in sheets)
        fits = [max((fit(list(map(str, cells))) for cells in head), default=0) for head in heads]
        for sheet in (sheet for sheet, own in zip(sheets, fits, strict=True) if own or not any(fits)):
            yield from _under_header(
                sheet.iter_rows(values_only=True), f"{path}, sheet {sheet.title}", sheet.title, fit
            )
    finally:
        book.close()


def _dataset(source: str, part: str | None) -> Iterator[Row]:
    """It is streamed, since `load_dataset` would serve cached rows for a file that has changed."""
    import datasets

    name, (config, _, split) = (
        source if Path(source).is_dir() else source.removeprefix(HUB),
        (part or "").rpartition("/"),
    )
    try:
        is_saved = any(Path(name, file).exists() for file in ("dataset_dict.json", "state.json"))
        data = (
            datasets.load_from_disk(name) if is_saved else datasets.load_dataset(name, config or None, streaming=True)
        )
        if isinstance(data, dict):
            data = data[split := _chosen(list(data), split, source, "split")]
        yield from _numbered(f"{source}, split {split}" if split else source, _with_labels(data, data.features), split)
    except (OSError, ValueError, RuntimeError, datasets.exceptions.DatasetsError) as error:
        hint = " Give it as --part CONFIG/SPLIT." if "config" in str(error).lower() else ""
        cause = " ".join(str(error).partition("Example of usage")[0].split()).rstrip(".")
        raise InputError(f"{source}: not readable as a Hugging Face dataset ({cause:.300}).{hint}") from None


def _with_labels(rows: Iterable[dict[str, Any]], features: Any) -> Iterator[dict[str, Any]]:
    """A class's number becomes its name. -1 is for a label that was withheld."""
    classes = {column: each.names for column, each in (features or {}).items() if hasattr(each, "int2str")}
    for row in rows:
        yield row | {c: None if row[c] in (None, -1) else names[row[c]] for c, names in classes.items()}


def _chosen(names: Sequence[str], wanted: str | None, where: str, kind: str) -> str:
    """The one that is wanted, or else the only one, or else `test`."""
    known = {name.casefold(): name for name in names}
    if wanted and wanted.casefold() not in known:
        raise InputError(f"{where}: {unknown(kind, wanted, names)}")
    if not wanted and len(names) > 1 and "test" not in known:
        raise InputError(f"{where} has several {kind}s: {', '.join(names)}. Pick one with --part NAME.")
    return known[wanted.casefold()] if wanted else known.get("test", names[0])
