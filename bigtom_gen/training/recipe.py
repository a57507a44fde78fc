"""The settings of a training run."""

from typing import Literal

from pydantic import Field

from bigtom_gen.core.files import StrPath, bundled, find_yaml
from bigtom_gen.core.own_code import names_code
from bigtom_gen.core.yaml_files import Place, Strict, load_yaml


class Supervised(Strict):
    steps: int = Field(ge=1)
    learning_rate: float = Field(gt=0)


class Recipe(Strict):
    """data/training/cpu.yaml explains each."""

    about: str = ""
    steps: int = Field(ge=1)
    prompts: int = Field(ge=1)
    group: int = Field(ge=2)
    batch: int = Field(ge=1)
    learning_rate: float = Field(gt=0)
    rank: int = Field(default=8, ge=1)
    beta: float = Field(default=0, ge=0)
    method: str | None = None
    reply_tokens: int = Field(default=48, ge=1)
    dtype: Literal["float32", "bfloat16", "float16"] = "float32"
    activation_checkpointing: bool = False
    checks: int = Field(default=100, ge=1)
    sft: Supervised | None = Field(default=None, exclude=True)


def load_recipe(name: StrPath) -> Recipe:
    recipe = load_yaml(path := find_yaml("recipe", name, bundled("data") / "training"), Recipe)
    if recipe.prompts % recipe.batch:
        raise (Place(path) / "batch").error(f"this must divide the {recipe.prompts} prompts of a step.")
    if recipe.method and names_code(recipe.method):
        raise (Place(path) / "method").error("give a bundled method or a Jinja file.")
    return recipe
