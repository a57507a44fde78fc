"""What a study's participants are told."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import StrPath, read_text
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import one_line

MAX_TEXT_BYTES = 10**6


@dataclass(frozen=True)
class Texts:
    """What participants are told. What is None is as it was when the study last ran, or else the default."""

    consent: list[str] | None = None
    instructions: list[str] | None = None
    code: str | None = None
    redirect: str | None = None

    @property
    def consent_hash(self) -> str:
        """What a participant's record names the consent text by."""
        return digest(self.consent)[:12]

    @classmethod
    def of(cls, consent: StrPath | None, instructions: StrPath | None, code: str | None, url: str | None) -> "Texts":
        if url and not _is_address(url):
            raise InputError(f"--redirect takes an address that begins with https://, not {url!r}.")
        if code is not None and not code.strip():
            raise InputError("--code is empty. Give the platform's completion code, or leave it out for a random one.")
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
