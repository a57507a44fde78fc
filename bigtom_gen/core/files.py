"""Finding the bundled folders, and reading and writing JSON records."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, TextIO, TypeVar

from pydantic import TypeAdapter, ValidationError

from bigtom_gen.core.errors import InputError, unknown

T = TypeVar("T")
StrPath = str | Path
MAX_TEXT_BYTES, MAX_LINES_BYTES, MAX_LINE = 500 * 10**6, 10_000 * 10**6, 10 * 10**6
_adapters: dict[object, TypeAdapter[Any]] = {}
STORED = {
    "split.json": (
        *("scenarios.jsonl", "rejected.jsonl", "labels.jsonl", "turns.jsonl"),
        *("template.yaml", "suite.yaml", "items.jsonl"),
    ),
    "run.json": (
        *("items.jsonl", "asked.jsonl", "results.jsonl"),
        *("events.jsonl", "private.jsonl", "episodes.jsonl", "measures.jsonl"),
    ),
    "reward.json": ("labels.jsonl", "weights.npz"),
    "training.json": ("checks.jsonl",),
}


def adapter_of(kind: type[T]) -> TypeAdapter[T]:
    return _adapters.get(kind) or _adapters.setdefault(kind, TypeAdapter(kind))


def as_list(given: object) -> list[Any]:
    """Let an argument that takes several names or paths take a single one too."""
    return list(given) if isinstance(given, Sequence) and not isinstance(given, str) else [given]


def release() -> str:
    return version("bigtom-gen")


def bundled(folder: str) -> Path:
    """Find `templates`, `conditions`, `data` or `evals`: inside an installed package, or beside it in a clone."""
    package = Path(__file__).parents[1]
    return (package / "bundled" if (package / "bundled").is_dir() else package.parent) / folder


def find_yaml(kind: str, name: StrPath, folder: Path, named_by: Path | None = None) -> Path:
    """Resolve the name of a YAML file in a bundled folder, or else a path.

    A file that names another may come from a stranger, so it can reach only the YAML files of its own folder.
    """
    known = {path.stem: path for path in sorted(folder.glob("*.yaml"))}
    path = known.get(str(name), named_by.parent / name if named_by else Path(name).expanduser())
    if named_by and str(name) not in known and Path(name).suffix:
        inside = path.resolve().is_relative_to(named_by.parent.resolve())
        if not inside or path.resolve().suffix.lower() not in (".yaml", ".yml"):
            raise InputError(f"{named_by}: the {kind} {str(name)!r} is no .yaml file within this file's folder.")
    if path.is_file() and (path.suffix or not named_by):
        return path
    if Path(name).suffix:
        raise InputError(f"{path}: no such file. Give the path of a {kind}, or one of: {', '.join(known)}.")
    raise InputError(f"{unknown(kind, str(name), known)} A {kind} of your own is given by its path.")


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    with opened(path, limit) as file:
        return file.read()


def read_json(path: Path) -> Any:
    return _parse(read_text(path), str(path))


def json_lines(path: Path) -> Iterator[tuple[str, Any]]:
    """Yield the place and the value of each line that is not blank."""
    with opened(path, MAX_LINES_BYTES) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            place = f"{path}, line {number}"
            if len(line) > MAX_LINE:
                raise InputError(f"{place}: longer than {MAX_LINE:,} characters, the limit for one record.")
            if line.strip():
                yield place, _parse(line.rstrip("\n"), place)


def stream_records(path: Path, kind: type[T]) -> Iterator[tuple[str, T]]:
    adapter = adapter_of(kind)
    return ((place, _validate(adapter, value, place)) for place, value in json_lines(path))


def read_records(path: Path, kind: type[T]) -> list[T]:
    return [record for _, record in stream_records(path, kind)]


def read_manifest(path: Path, kind: type[T], known_format: int) -> T:
    value = read_json(path)
    if isinstance(value, dict) and value.get("format") != known_format:
        raise InputError(
            f"{path}: format {value.get('format')!r} is unknown to this release, which reads format {known_format}. "
            "Upgrade bigtom-gen."
        )
    return _validate(adapter_of(kind), value, str(path))


def json_lines_of(records: Iterable[object]) -> bytes:
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()


def write_lines(path: Path, lines: Iterable[str]) -> None:
    write_bytes(path, (f"{line}\n".encode() for line in lines))


def write_bytes(path: Path, parts: Iterable[bytes], mode: int = 0o666) -> None:
    """Replace a file whole or not at all."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder, device or pipe. Give the name of a file.")
    path = path.resolve() if path.is_symlink() else path
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        with open(partial, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(parts)
        partial.replace(path)
    except OSError as error:
        # A full disk is reported without a name.
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


def append_line(path: Path, line: str, mode: int = 0o666) -> None:
    """Add a line whole or not at all, and return once it is on the disk."""
    with open(path, "ab", buffering=0, opener=lambda name, flags: os.open(name, flags, mode)) as file:
        end, data = file.tell(), f"{line}\n".encode()
        try:
            while data:
                data = data[file.write(data) :]
            os.fsync(file.fileno())
        except OSError:
            file.truncate(end)
            raise


def drop_torn_line(path: Path) -> None:
    """Mend a file of `append_line` whose last line a loss of power cut short, or an editor left without its end."""
    whole, _, last = (path.read_bytes() if path.exists() else b"").rpartition(b"\n")
    if last:
        try:
            json.loads(last)
        except ValueError:
            os.truncate(path, len(whole) + bool(whole))
        else:
            append_line(path, "")


def refuse_stored(path: Path) -> None:
    """Keep an output from replacing a file of a split or a run."""
    for manifest, names in STORED.items():
        if path.name in (manifest, "journal.sqlite", *names) and path.with_name(manifest).exists():
            raise InputError(f"{path} is part of a {manifest.removesuffix('.json')}. Choose another file.")


def refuse_used(folder: Path, own: str) -> None:
    """Keep a new suite from replacing another, unless the same command made that and left its file `own`."""
    for name in ("suite.yaml", *STORED):
        if (folder / name).exists() and not (folder / own).exists():
            raise InputError(f"{folder} holds {name}, which this command did not write. Choose a new folder.")


@contextmanager
def opened(path: Path, limit: int) -> Iterator[TextIO]:
    try:
        if path.is_char_device() or path.stat().st_size > limit:
            raise InputError(f"{path}: not a file of at most {limit // 10**6:,} MB, the limit for its kind.")
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise InputError(f'{path}: not UTF-8 text. Save it as UTF-8 (in a spreadsheet, "CSV UTF-8").') from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def _parse(text: str, place: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"{place}: not valid JSON ({error.msg}, character {error.pos + 1}).") from None
    except (RecursionError, ValueError):
        raise InputError(f"{place}: nested too deeply, or holds a number of thousands of digits.") from None


def _validate(adapter: TypeAdapter[T], value: Any, place: str) -> T:
    try:
        return adapter.validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{place}: {'.'.join(map(str, first['loc'])) or 'the record'}: {first['msg']}.") from None


def as_stored(value: Any) -> Any:
    """As it will be read back, with lists for tuples."""
    return json.loads(json.dumps(value))
