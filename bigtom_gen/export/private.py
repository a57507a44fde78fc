"""Keeping endpoints and the paths of the user's machine out of what is exported."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PureWindowsPath
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.models.spec import PROVIDERS, ModelSpec

_HUB_NAME = re.compile(r"\w[\w.:-]*(/[\w.:-]+)?")
_PATH = re.compile(r"[/\\~.]|[A-Za-z]:")
# In notes and cards. Links to public pages stay.
_ANY_ENDPOINT = re.compile(r"https?://(?:localhost|[\d.]{7,}|[\w.-]+:\d+|\S+/v1\b)[^\s\"'`)]*")
_ANY_PATH = re.compile(r"(?<![\w:/.)])(?:~?(?:/[\w.-]+){2,}|[A-Z]:\\\S+)")
_SPEC = re.compile(f"({'|'.join(PROVIDERS)})/.+", re.IGNORECASE)


class Censor:
    """Models are found by their specs in the records that it is given. Each keeps its provider and its own name."""

    def __init__(self, *records: object) -> None:
        self._public: dict[str, str] = {}
        for text in filter(_SPEC.fullmatch, set(_texts(list(records)))):
            with suppress(InputError):
                spec = ModelSpec.parse(text)
                is_hub = _HUB_NAME.fullmatch(spec.name) and not spec.path.exists()
                is_path = (
                    not spec.is_named or _PATH.match(spec.name) or ((spec.provider == "hf" or spec.url) and not is_hub)
                )
                name = PureWindowsPath(spec.name).name if is_path else spec.name
                self._public |= {spec.spec: f"{spec.provider}/{name}"} | ({spec.url: "URL"} if spec.url else {})

    def __call__(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(self, value))
        if isinstance(value, str):
            for private in sorted(self._public, key=len, reverse=True):
                value = value.replace(private, self._public[private])
            return _ANY_PATH.sub("PATH", _ANY_ENDPOINT.sub("URL", re.sub(r"@https?://[^\s\"'`]+", "", value)))
        return value


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
