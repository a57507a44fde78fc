"""How users name a model: `[LABEL=]provider/name[@URL]`."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlsplit

from bigtom_gen.errors import InputError

PROVIDERS = ("openai", "anthropic", "hf", "file")
_SPEC = re.compile(rf"(?:([^=]+?)\s*=\s*)?(({'|'.join(PROVIDERS)})/(.+))", re.IGNORECASE)


@dataclass(frozen=True)
class ModelSpec:
    label: str
    spec: str
    provider: str
    name: str
    url: str | None = None

    @classmethod
    def parse(cls, text: str) -> "ModelSpec":
        if not (match := _SPEC.fullmatch(text.strip())):
            raise InputError(
                f"{text!r} names no model. Write openai/NAME, anthropic/NAME, hf/REPO_OR_FOLDER or file/FOLDER, "
                "with LABEL= in front if you like."
            )
        label, spec, provider, name, url = match[1], match[2], match[3].lower(), match[4], None
        if provider in ("openai", "anthropic") and (endpoint := re.fullmatch(r"(.+?)@(\w+://.*|[\w.-]+:\d+.*)", name)):
            name, url = endpoint[1], _checked(endpoint[2])
        return cls(label or spec, spec, provider, name, url)

    @property
    def has_label(self) -> bool:
        return self.label != self.spec

    @property
    def path(self) -> Path:
        """The name as a folder, for the providers that take one."""
        return Path(os.path.expanduser(self.name))  # noqa: PTH111 - pathlib's raises for an unknown user.

    @property
    def exchanged_as(self) -> str:
        """The model that a `file/` folder's requests name."""
        return self.label if self.has_label else self.path.name

    @property
    def address(self) -> str | None:
        """What a back end calls this model, where the spec alone tells that."""
        if self.provider == "file":
            return f"{self.exchanged_as}=file/{os.path.normpath(self.name)}"
        if not self.url:
            return None
        from httpx2 import URL

        # As the SDKs spell it.
        url = URL(self.url)
        return f"{self.provider}/{self.name}@{url if url.path.endswith('/') else url.copy_with(path=f'{url.path}/')}"

    def labelled(self, label: str) -> "ModelSpec":
        return replace(self, label=label)

    def is_same(self, label: str, spec: str | None) -> bool:
        """Match by label, or by name at any endpoint. A folder of `file/` says nothing about who answered."""
        other = ModelSpec.parse(spec) if spec else None
        mine = {self.label, *([self.name] if self.provider != "file" else [])}
        theirs = {label, *([other.name] if other and other.provider != "file" else [])}
        return not {name.casefold() for name in mine}.isdisjoint(name.casefold() for name in theirs)


def parse_specs(models: list[str]) -> list[ModelSpec]:
    specs = list(dict.fromkeys(map(ModelSpec.parse, models)))
    if not specs:
        raise InputError("no model is given.")
    if len({spec.label for spec in specs}) < len(specs):
        raise InputError("two models have the same label. Give each its own, as in LABEL=openai/NAME.")
    return specs


def _checked(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError("the endpoint after @ must be a URL such as http://127.0.0.1:8000/v1.")
    if parts.username or parts.password or parts.query:
        raise InputError(
            "an endpoint is recorded with the results, so it may hold no password or query. "
            "Put the key in a variable, and name that with --key LABEL=VARIABLE."
        )
    return url
