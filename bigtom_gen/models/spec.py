"""How users name a model: `[LABEL=]provider/name[@URL]`."""

import re
from dataclasses import dataclass, replace
from urllib.parse import urlsplit

from bigtom_gen.errors import InputError

PROVIDERS = ("openai", "anthropic", "hf", "file")
_SPEC = re.compile(rf"(?:([^=]+?)\s*=\s*)??(({'|'.join(PROVIDERS)})/(.+))", re.IGNORECASE)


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
            "Put the key in OPENAI_API_KEY or ANTHROPIC_API_KEY."
        )
    return url
