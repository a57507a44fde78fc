"""What an experiment's YAML file holds. Its keys are the flags of `bigtom eval`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AliasChoices, BeforeValidator, Field

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import as_list
from bigtom_gen.core.own_code import names_code
from bigtom_gen.core.requests import Settings
from bigtom_gen.core.yaml_files import Place, Strict, load_yaml
from bigtom_gen.evaluation.plan import Entry
from bigtom_gen.models.dispatch import Dispatch
from bigtom_gen.models.prices import parse_prices
from bigtom_gen.models.spec import ModelSpec

T = TypeVar("T")
Several = Annotated[list[T], BeforeValidator(as_list), Field(min_length=1)]


class Sweep(Strict):
    """Each takes a value or a list of them, and every combination is run. null is for leaving one out."""

    max_tokens: Several[int | None] = [None]
    temperature: Several[float | None] = [None]
    top_p: Several[float | None] = [None]
    reasoning_effort: Several[str | None] = [None]
    device: Several[str | None] = [None]
    dtype: Several[str | None] = [None]
    extra: Several[dict[str, Any] | None] = [None]
    system: Several[str | None] = [None]


class ModelEntry(Sweep):
    spec: str
    key: str | None = None
    price: str | None = None


class ExperimentFile(Sweep):
    split: str
    output: str
    models: dict[str, Annotated[ModelEntry, BeforeValidator(lambda m: {"spec": m} if isinstance(m, str) else m)]] = (
        Field(min_length=1)
    )
    suites: Several[str | None] = Field(default=[None], validation_alias=AliasChoices("suites", "suite"))
    methods: Several[str] = Field(default=["0shot"], validation_alias=AliasChoices("methods", "method"))
    conditions: Several[str] = Field(default=[], validation_alias=AliasChoices("conditions", "condition"))
    levels: Several[int] = Field(default=[], validation_alias=AliasChoices("levels", "level"))
    limit: int | None = Field(default=None, ge=1)
    per_scenario: int | None = Field(default=None, ge=1)
    open: bool = False
    both_orders: bool = False
    samples: int = Field(default=1, ge=1)
    scoring: Literal["text", "logprob"] | None = None
    grader: str | None = None
    seed: int = 0
    template: str | None = None
    concurrency: int | None = Field(default=None, ge=1)
    timeout: float | None = Field(default=None, gt=0)
    batch: bool = False
    wait: float | None = Field(default=None, ge=0)
    max_cost: float | None = Field(default=None, ge=0)
    ray: str | None = None


@dataclass(frozen=True)
class Experiment:
    """A file's content, whose paths are from the file's own folder."""

    place: Place
    given: ExperimentFile

    @classmethod
    def load(cls, path: Path) -> "Experiment":
        return cls(Place(path), load_yaml(path, ExperimentFile))

    @contextmanager
    def at(self, *keys: str | int) -> Iterator[None]:
        """Give an error the line of these keys."""
        try:
            yield
        except InputError as error:
            raise Place(self.place.file, keys).error(str(error)) from error.__cause__

    def path(self, text: str) -> str:
        return str(self.place.file.parent / Path(text).expanduser())

    def located(self, text: str) -> str:
        """A path, or MODULE:NAME of a file beside this one. The name of something bundled or installed stays."""
        if names_code(text):
            module, _, name = text.rpartition(":")
            file = self.path(module if module.endswith(".py") else f"{module.replace('.', '/')}.py")
            return f"{file}:{name}" if Path(file).is_file() and self.place.file.parent != Path() else text
        return self.path(text) if Path(text).suffix and "@" not in text else text

    def spec(self, text: str) -> ModelSpec:
        spec = ModelSpec.parse(text)
        is_folder = spec.provider == "file" or (spec.provider == "hf" and Path(self.path(spec.name)).is_dir())
        if not is_folder and spec.provider != "py":
            return spec
        moved = ModelSpec.parse(f"{spec.provider}/{self.path(spec.name) if is_folder else self.located(spec.name)}")
        return moved.labelled(spec.label)

    def entries(self) -> Iterator[Entry]:
        """A model's own settings take the place of those at the top."""
        for label, own in self.given.models.items():
            with self.at("models", label, "spec"):
                spec = ModelSpec.of({label: self.spec(own.spec)})
            sweeps = {n: getattr(own if n in own.model_fields_set else self.given, n) for n in Sweep.model_fields}
            for name, values in sweeps.items():
                with self.at(*(("models", label) if name in own.model_fields_set else ()), name):
                    for value in values:
                        _entry(spec, {name: value})
            yield from (_entry(spec, dict(zip(sweeps, each, strict=True))) for each in product(*sweeps.values()))

    def dispatch(self, flags: Dispatch) -> Dispatch:
        """What the flags give takes the place of the file's."""
        keys, prices = dict[str, str](), dict[str, tuple[float, float]]()
        for label, own in self.given.models.items():
            with self.at("models", label, "key"):
                keys |= dict(Dispatch(keys={label: own.key} if own.key else {}).keys)
            with self.at("models", label, "price"):
                if own.price and "/" not in own.price:
                    raise InputError("give the dollars for a million input and output tokens, as 0.4/1.6.")
                prices |= parse_prices([f"{label}={own.price}"] if own.price else [])
        names = ("concurrency", "timeout", "batch", "wait", "max_cost", "ray")
        unset = [name for name in names if getattr(flags, name) is None or getattr(flags, name) is False]
        from_file = {name: getattr(self.given, name) for name in unset}
        return replace(flags, **from_file, keys=keys | {**flags.keys}, prices=prices | {**flags.prices})


def _entry(spec: ModelSpec, values: dict[str, Any]) -> Entry:
    return Entry(
        spec, Settings(**{name: value for name, value in values.items() if name != "system"}), values.get("system")
    )
