"""ToMi, Hi-ToM and ToMBench, as their authors publish them."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import MAX_TEXT_BYTES, opened, read_text
from bigtom_gen.core.items import LETTERS
from bigtom_gen.core.text import column_name, folded, one_line, slug
from bigtom_gen.families.suites import Layout
from bigtom_gen.store.questions.cells import text_of, without_letter
from bigtom_gen.store.questions.columns import ANSWERS
from bigtom_gen.store.questions.entries import Entry, entries_of
from bigtom_gen.store.questions.keys import Given, index_of
from bigtom_gen.store.questions.tables import Row

log = logging.getLogger(__name__)

_NUMBERED = re.compile(r"(\d+) (.*)")
_TOMI_TYPE = re.compile(r"(first_order|second_order)_\d_(tom|no_tom)")
_ABILITY, _KEY = "能力_ability", "答案_answer"


@dataclass(frozen=True)
class QuestionSet:
    name: str
    entries: list[Entry]
    table: Layout
    # The benchmark that it is, with its credit and licence.
    credit: str = ""


def is_tomi(path: Path) -> bool:
    if path.is_dir() or path.suffix.lower() != ".txt":
        return path.suffix.lower() == ".zip" or (path.is_dir() and any(path.glob("*.trace")))
    with opened(path, MAX_TEXT_BYTES) as file:
        return bool(re.match(r"\s*1 [^\t]+\n\d+ [^\t\n]+\t[^\t\n]+\t\d+\s", file.read(20_000) + "\n"))


def tomi(path: Path, part: str | None) -> QuestionSet:
    """A story's questions are a group, which gives the paper's joint accuracy."""
    where, text, trace = _tomi_files(path, part)
    entries, lines = list[Entry](), list[str]()
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        place, found = f"{where}, line {number}", _NUMBERED.fullmatch(line.strip())
        if not found or int(found[1]) != len(lines) + 1 or found[2].count("\t") not in (0, 2):
            raise InputError(f"{place}: this should be line {len(lines) + 1} of a ToMi story, and is {line[:60]!r}.")
        question, *answer = found[2].split("\t")
        if answer:
            story, lines = "\n".join(lines), []
            entries.append(Entry(place, story, question, [], answer[0], group=story))
        else:
            lines.append(question)
    if lines:
        raise InputError(f"{where}: the last story has no question. Fetch the whole file.")
    credit = "ToMi (Le et al., 2019), CC BY-NC 4.0"
    if trace is None:
        log.warning("No .trace file lies beside %s, so its questions have no categories.", where)
        return QuestionSet("tomi", entries, Layout(), credit)
    kinds = [line.strip().split(",")[-2:] for line in trace.splitlines() if line.strip()]
    if len(kinds) != len(entries) or min(map(len, kinds), default=2) < 2:
        raise InputError(f"{where} has {len(entries)} questions, and its .trace file is not a line for each.")
    for entry, (question_type, story_type) in zip(entries, kinds, strict=True):
        found = _TOMI_TYPE.fullmatch(question_type)
        entry.inference, needs = found.groups() if found else (question_type, "no_tom")
        entry.condition = question_type
        entry.factors = {"question_type": question_type, "story_type": story_type, "tom": needs}
    labels = {"tom": {"no_tom": "no ToM", "tom": "ToM"}}
    return QuestionSet("tomi", entries, Layout(columns="tom", overall=True, labels=labels), credit)


def _tomi_files(path: Path, part: str | None) -> tuple[str, str, str | None]:
    """The place and the text of the questions, and the trace. Of an archive or a folder, `test` is the default."""

    def chosen(names: Iterable[str]) -> str:
        found = [name for name in names if name.endswith(f"{part or 'test'}.txt") and "__MACOSX" not in name]
        if len(found) != 1:
            raise InputError(
                f"{path} does not hold one file of ToMi named …{part or 'test'}.txt. Unpack it, and give the file of "
                "questions."
            )
        log.info("Reading %s. --part picks another: train, val or test.", Path(found[0]).name)
        return found[0]

    if path.suffix.lower() != ".zip":
        path = Path(chosen(map(str, path.iterdir()))) if path.is_dir() else path
        trace = path.with_suffix(".trace")
        return str(path), read_text(path), read_text(trace) if trace.exists() else None
    try:
        with ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_TEXT_BYTES:
                raise InputError(f"{path} unpacks to more than {MAX_TEXT_BYTES // 10**6} MB, which is the limit.")
            name = chosen(archive.namelist())
            beside = [each for each in archive.namelist() if each == f"{name.removesuffix('.txt')}.trace"]
            text, *traces = (archive.read(each).decode("utf-8-sig") for each in (name, *beside))
    except (BadZipFile, UnicodeDecodeError) as error:
        raise InputError(f"{path}: not readable as ToMi's archive ({error}).") from None
    return f"{path}, {name}", text, next(iter(traces), None)


def hi_tom(rows: Iterable[Row], fields: Mapping[str, str]) -> QuestionSet:
    """A story is its numbered lines. The instruction above half of them is a prompt, which ours replaces."""
    entries = entries_of(rows, fields)
    for entry in entries:
        entry.story = "\n".join(filter(_NUMBERED.match, map(str.strip, entry.story.splitlines()))) or entry.story
        entry.inference = f"order_{entry.factors['question_order']}"
        entry.condition = f"{entry.inference}_length_{entry.factors['story_length']}"
    labels = {"deception": {"false": "no deception", "true": "deception"}}
    labels["story_length"] = {str(length): f"length {length}" for length in (1, 2, 3)}
    table = Layout(rows=["deception"], columns="story_length", overall=True, labels=labels)
    return QuestionSet("hi-tom", entries, table, "Hi-ToM (He et al., 2023), Apache-2.0")


def tombench(rows: Iterable[Row], fields: Mapping[str, str]) -> QuestionSet:
    """The English columns, unless others are named. A faulty row is named and left out, since it is the authors'."""
    fields = {**({} if fields.keys() & {*ANSWERS} else {"answer_letter": _KEY}), **fields}
    texts = [column_name(fields.get(name, name)) for name in ("story", "question")]
    entries = entries_of(_sound(rows, texts, "选项" if "选项" in fields.get("options", "") else "option_"), fields)
    for entry in entries:
        ability = folded(entry.factors[_ABILITY])
        entry.factors = {"task": entry.factors["task"], "dimension": ability.partition(":")[0], "ability": ability}
        entry.condition = slug(entry.factors["task"]).replace("-", "_")
        distinct = list({option.casefold(): option for option in reversed(entry.options)}.values())
        if len(distinct) < len(entry.options):
            log.warning("%s: an option stands twice, and is shown once.", entry.place)
            key, entry.options = entry.options[entry.answer], sorted(distinct, key=entry.options.index)
            entry.answer = [option.casefold() for option in entry.options].index(key.casefold())
    names = {
        name: {each.factors[name]: each.factors[name] for each in entries} for name in ("task", "dimension", "ability")
    }
    table = Layout(rows=["task" if len(names["task"]) > 1 else "ability"], labels=names)
    return QuestionSet("tombench", entries, table, "ToMBench (Chen et al., 2024), MIT, for evaluation only")


def _sound(rows: Iterable[Row], texts: list[str], prefix: str) -> Iterator[Row]:
    """Only some options have their letter in front."""
    for row in rows:
        names = {f"{prefix}{letter.lower()}": letter for letter in LETTERS[:4]}
        options = {
            n: without_letter(one_line(text_of(row.cells.get(n), row.place)), letter) for n, letter in names.items()
        }
        key = "".join(re.findall("[A-Za-z]", text_of(row.cells.get(_KEY), row.place)))
        has_texts = all(text_of(row.cells.get(name), row.place) for name in texts)
        has_choice = len({option.casefold() for option in options.values() if option}) > 1
        if (
            has_texts
            and has_choice
            and index_of(Given(row.place, key, [*options.values()]), "answer_letter") is not None
        ):
            kept = {name: row.cells.get(name) for name in (*texts, _ABILITY)}
            yield row._replace(cells=kept | options | {_KEY: key, "task": row.part})
        else:
            log.warning("%s: left out, since it lacks a story, a question, two options or a key among them.", row.place)


def layout_of(columns: Iterable[str]) -> Callable[[Iterable[Row], Mapping[str, str]], QuestionSet] | None:
    if {"story_length", "question_order", "deception", "choices"} <= {*columns}:
        return hi_tom
    return tombench if {_ABILITY, _KEY, "option_a"} <= {*columns} else None


def tombench_files(folder: Path) -> list[Path]:
    """Those of a copy of the repository, or of its folder of data."""

    def fits(path: Path) -> bool:
        with opened(path, MAX_TEXT_BYTES) as file:
            return "\\nABILITY" in file.read(1000)

    return [path for pattern in ("*.jsonl", "data/*.jsonl") for path in sorted(folder.glob(pattern)) if fits(path)]
