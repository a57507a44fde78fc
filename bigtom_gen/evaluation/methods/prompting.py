"""Methods that make one call, whose prompt can therefore be exported and trained on."""

import re
from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NoReturn

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import SandboxedEnvironment

from bigtom_gen.core.errors import InputError, unknown
from bigtom_gen.core.files import read_text
from bigtom_gen.core.interfaces import Ask, Method, Question
from bigtom_gen.core.items import LETTERED
from bigtom_gen.core.prompts import reworded
from bigtom_gen.core.requests import Message, Reply
from bigtom_gen.core.seeds import digest
from bigtom_gen.evaluation.methods.example import Example
from bigtom_gen.families.kinds import KINDS

# What a prompt's wording is hashed with.
BLANK = Question("", "", ("",), (0,), KINDS["choice"])
VARIABLES = ("story", "question", "options", "instruction")
MAX_BYTES = 10**6


class OnePrompt(Method):
    @abstractmethod
    def messages(self, question: Question) -> list[Message]: ...

    async def __call__(self, question: Question, ask: Ask) -> Reply:
        return await ask(self.messages(question), final=True)


@dataclass
class Shots(OnePrompt):
    """The four methods of the paper. Their instructions open the first user turn, and not a system message."""

    name: str
    reasons: bool
    example: Example | None = None

    def messages(self, question: Question) -> list[Message]:
        if not self.example:
            return [{"role": "user", "content": question.prompt(reasons=self.reasons)}]
        # A bundled kind's note says how it differs from the example's.
        is_alike = question.kind.name in LETTERED
        return [
            {"role": "user", "content": self.example.question.prompt(reasons=self.reasons)},
            {"role": "assistant", "content": self.example.reply(reasons=self.reasons)},
            {"role": "user", "content": question.prompt(reasons=self.reasons, opening=not is_alike)},
        ]

    @cached_property
    def version(self) -> str:
        return digest(self.messages(BLANK), *reworded("question"))[:8]


class _Options(str):
    """A loop or an index would give single characters."""

    def _refuse(self, *_: object) -> NoReturn:
        raise ValueError("`options` is the lettered list as one text. For its lines, use options.splitlines()")

    __getitem__ = __iter__ = _refuse


class JinjaFile(OnePrompt):
    """A user's prompt. It may come from a stranger, so it runs in a sandbox. What it is filled with stays text."""

    def __init__(self, path: Path) -> None:
        self.name, self.source, self._path = path.name, read_text(path, MAX_BYTES), path
        self.version = digest(self.source)[:8]
        environment = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        try:
            tree, self._template = environment.parse(self.source), environment.from_string(self.source)
        except TemplateSyntaxError as error:
            raise InputError(f"{path}, line {error.lineno}: {str(error.message).rstrip('.')}.") from None
        free = meta.find_undeclared_variables(tree)
        for name in (name for name in tree.find_all(nodes.Name) if name.name in free - {*VARIABLES}):
            problem = unknown("variable", name.name, VARIABLES).removesuffix(f" Known: {', '.join(VARIABLES)}.")
            raise InputError(f"{path}, line {name.lineno}: {problem} A method's file can use {', '.join(VARIABLES)}.")
        if single := re.search(rf"(?<!{{){{ *({'|'.join(VARIABLES)}) *}}", self.source):
            raise InputError(f"{path}: {single[0]} would be sent as it is. Write {{{{ {single[1]} }}}}.")
        if not free & {"story", "question", "options"}:
            raise InputError(f"{path} would ask the same for every item. Use story, question or options in it.")
        self._hides_options = "instruction" in free and "options" not in free
        self.messages(replace(BLANK, options=()))

    def messages(self, question: Question) -> list[Message]:
        if self._hides_options and question.options:
            raise InputError(
                f"{self._path} has the instruction to pick an option, and does not show {{{{ options }}}}."
            )
        values = question.story, question.question, _Options(question.lettered), question.instruction
        try:
            return [{"role": "user", "content": self._template.render(zip(VARIABLES, values, strict=True)).strip()}]
        except (TemplateError, TypeError, ValueError, ArithmeticError) as error:
            raise InputError(f"{self._path}: {str(error).rstrip('.')}.") from None
