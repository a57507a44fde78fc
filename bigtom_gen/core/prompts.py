"""Rendering the bundled prompts. What is passed in stays text: it is never rendered again."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bigtom_gen.core.files import bundled
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import quoted

# Of the files and answer kinds that give the prompts of format 1, which keeps stored runs extensible. One of these may
# change only where tests/test_pins.py shows the prompts to be the same.
_FIRST_WORDING = {
    "question": "ee5944e0",
    "perspective": "1ce006c8",
    "perceived": "061f85ab",
    "extraction": "186729bc",
    "tracked": "d9399aad",
    "grader": "9aec6d2c",
    "choice": "38a51118",
    "multi": "1de4e934",
    "rating": "74094399",
    "open": "1c416d16",
    "open_grader": "636a2286",
    "list": "fe3fe4d6",
    "forwards": "fe3fe4d6",
    "reply": "92595569",
    "facts": "fe3fe4d6",
    "inquiry": "b17e1093",
    "explanation": "fe3fe4d6",
}


@cache
def _environment() -> Environment:
    loader = FileSystemLoader([bundled("evals"), bundled("evals") / "export", bundled("templates") / "prompts"])
    environment = Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )
    environment.filters["quoted"] = quoted
    return environment


def if_reworded(name: str, *texts: str) -> str:
    """A hash of the texts, or nothing while they give the prompts of format 1."""
    found = digest(*texts)[:8]
    return "" if found == _FIRST_WORDING.get(name) else found


@cache
def reworded(*prompts: str) -> list[str]:
    """The hashes of those of the prompts' files that have changed since format 1."""
    environment = _environment()
    assert environment.loader
    sources = {name: environment.loader.get_source(environment, f"{name}.jinja")[0] for name in prompts}
    return [found for name, source in sources.items() if (found := if_reworded(name, source))]


def render(prompt: str, /, **values: object) -> str:
    return _environment().get_template(f"{prompt}.jinja").render(values).strip()
