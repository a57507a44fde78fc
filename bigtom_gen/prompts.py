"""Rendering the bundled prompts. What is passed in stays text: it is never rendered again."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bigtom_gen.files import bundled
from bigtom_gen.text import quoted


@cache
def _environment() -> Environment:
    loader = FileSystemLoader([bundled("evals"), bundled("evals") / "export", bundled("templates") / "prompts"])
    environment = Environment(
        loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )
    environment.filters["quoted"] = quoted
    return environment


def render(prompt: str, /, **values: object) -> str:
    return _environment().get_template(f"{prompt}.jinja").render(values).strip()
