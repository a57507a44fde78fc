"""What a researcher chooses for a study."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel

from bigtom_gen.documents import Strict, load_yaml
from bigtom_gen.errors import InputError, require_at_least, unknown
from bigtom_gen.files import StrPath, bundled, read_text
from bigtom_gen.text import one_line

MODES = ("answer", "rate")
MAX_TEXT_BYTES = 10**6


class Check(Strict):
    story: str
    question: str
    options: list[str]


class Materials(Strict):
    consent: str
    instructions: dict[str, str]
    statements: dict[str, str]
    scale: list[str]
    checks: list[Check]


@cache
def materials() -> Materials:
    return load_yaml(bundled("data") / "study.yaml", Materials)


class Design(BaseModel):
    """What cannot change once somebody has joined."""

    mode: Literal["answer", "rate"]
    conditions: list[str]
    limit: int | None
    items: int
    per_item: int
    checks: int

    @classmethod
    def of(
        cls, mode: str, conditions: list[str], limit: int | None, items: int, per_item: int, checks: int
    ) -> "Design":
        require_at_least(1, limit=limit, items=items, per_item=per_item)
        require_at_least(0, checks=checks)
        if checks > len(materials().checks):
            raise InputError(f"checks must be at most {len(materials().checks)}, not {checks}.")
        if mode.lower() not in MODES:
            raise InputError(unknown("mode", mode, MODES))
        counts = {"limit": limit, "items": items, "per_item": per_item, "checks": checks}
        return cls.model_validate({"mode": mode.lower(), "conditions": conditions} | counts)


@dataclass(frozen=True)
class Texts:
    """What participants are told. What is None is as it was when the study last ran, or else the default."""

    consent: list[str] | None = None
    instructions: list[str] | None = None
    code: str | None = None
    redirect: str | None = None

    @classmethod
    def of(cls, consent: StrPath | None, instructions: StrPath | None, code: str | None, url: str | None) -> "Texts":
        if url and not _is_address(url):
            raise InputError(f"--redirect takes an address that begins with https://, not {url!r}.")
        return cls(_read(consent), _read(instructions), code, url)


def paragraphs(text: str) -> list[str]:
    return [paragraph.strip() for paragraph in re.split(r"\n\s*\n", text) if paragraph.strip()]


def default_paragraphs(text: str) -> list[str]:
    return list(map(one_line, paragraphs(text)))


def _read(path: StrPath | None) -> list[str] | None:
    if path is None:
        return None
    if not (found := paragraphs(read_text(Path(path), MAX_TEXT_BYTES))):
        raise InputError(f"{path} is empty. Write the text in it, with an empty line between paragraphs.")
    return found


def _is_address(url: str) -> bool:
    try:
        return (
            urlsplit(url).scheme in ("http", "https") and bool(urlsplit(url).hostname) and url == "".join(url.split())
        )
    except ValueError:
        return False
