"""How users name a model: `[LABEL=]provider/name[@URL]`."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import as_list
from bigtom_gen.core.interfaces import Backend

PROVIDERS = ("openai", "anthropic", "hf", "file", "py")
_SPEC = re.compile(rf"(?:([^=]+?)\s*=\s*)?(({'|'.join(PROVIDERS)})/(.+))", re.IGNORECASE)


@dataclass(frozen=True)
class ModelSpec:
    """`target` is the function or back end, where that was given itself."""

    label: str
    spec: str
    provider: str
    name: str
    url: str | None = None
    target: Any = field(default=None, compare=False)

    @classmethod
    def of(cls, model: Any) -> "ModelSpec":
        if isinstance(model, ModelSpec):
            return model
        if isinstance(model, str):
            return cls.parse(model)
        if isinstance(model, Mapping) and len(model) == 1:
            ((label, given),) = model.items()
            if not isinstance(label, str) or not label.strip() or "=" in label:
                raise InputError(f"{label!r} cannot be a model's label. Give a text without =.")
            return cls.of(given).labelled(label.strip())
        if not (callable(model) or isinstance(model, Backend)):
            raise InputError(f"{model!r} is no model. Give a spec such as openai/NAME, a function or a Backend.")
        named = model.func if isinstance(model, partial) else model
        named = named if hasattr(named, "__name__") else type(named)
        name = f"{named.__module__}:{named.__name__}"
        return cls(named.__name__.strip("<>"), f"py/{name}", "py", name, target=model)

    @classmethod
    def parse(cls, text: str) -> "ModelSpec":
        if not (match := _SPEC.fullmatch(text.strip())):
            raise InputError(
                f"{text!r} names no model. Write openai/NAME, anthropic/NAME, hf/REPO_OR_FOLDER, file/FOLDER or "
                "py/MODULE:NAME, with LABEL= in front if you like."
            )
        label, spec, provider, name, url = match[1], match[2], match[3].lower(), match[4], None
        if provider in ("openai", "anthropic") and (endpoint := re.fullmatch(r"(.+?)@(\w+://.*|[\w.-]+:\d+.*)", name)):
            name, url = endpoint[1], _checked(endpoint[2])
        return cls(label or spec, spec, provider, name, url)

    def __str__(self) -> str:
        return f"{self.label}={self.spec}" if self.has_label else self.spec

    @property
    def has_label(self) -> bool:
        return self.label != self.spec

    @property
    def is_named(self) -> bool:
        return self.provider not in ("file", "py")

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
        """Match by label, or by name at any endpoint. That of a folder or function tells nothing."""
        other = ModelSpec.parse(spec) if spec else None
        mine = {self.label, *([self.name] if self.is_named else [])}
        theirs = {label, *([other.name] if other and other.is_named else [])}
        return not {name.casefold() for name in mine}.isdisjoint(name.casefold() for name in theirs)


# A spec, a function of the messages or a back end; or one of those under its label.
ModelLike = str | Callable[..., Any] | Backend | Mapping[str, Any] | ModelSpec
Models = ModelLike | Sequence[ModelLike]


def listed_models(models: Models) -> list[ModelLike]:
    return [dict([pair]) for pair in models.items()] if isinstance(models, Mapping) else as_list(models)


def parse_specs(models: Models) -> list[ModelSpec]:
    specs = list({(spec, id(spec.target)): spec for spec in map(ModelSpec.of, listed_models(models))}.values())
    if not specs:
        raise InputError("no model is given.")
    if len({spec.label for spec in specs}) < len(specs):
        raise InputError(
            "two models have the same label. Give each its own, as in LABEL=openai/NAME or {LABEL: function}."
        )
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
