"""Rendering the bundled prompts. What is passed in stays text: it is never rendered again."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bigtom_gen.files import bundled
from bigtom_gen.seeds import digest
from bigtom_gen.text import quoted

# The hashes of the files as format 1 had them. Never change these: they are what keeps stored runs extensible.
_FIRST_WORDING = {
    "question": "4ad68cd3",
    "perspective": "1ce006c8",
    "perceived": "061f85ab",
    "extraction": "186729bc",
    "tracked": "d9399aad",
    "grader": "9aec6d2c",
}


@cache
def _environment() -> Environment:
    loader = FileSystemLoader([bundled("evals"), bundled("evals") / "export", bundled("templates") / "prompts"])
    environment = Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )
    environment.filters["quoted"] = quoted
    return environment


@cache
def reworded(*prompts: str) -> list[str]:
    """The hashes of those of the prompts' files that have changed since format 1."""
    environment = _environment()
    assert environment.loader
    hashes = {name: digest(environment.loader.get_source(environment, f"{name}.jinja")[0])[:8] for name in prompts}
    return [found for name, found in hashes.items() if found != _FIRST_WORDING.get(name)]


def render(prompt: str, /, **values: object) -> str:
    return _environment().get_template(f"{prompt}.jinja").render(values).strip()
