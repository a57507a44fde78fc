"""`track-lines`: belief tracking from notes in plain lines, which small models can write and which cover mail."""

import re
from dataclasses import replace
from functools import cache, cached_property

from bigtom_gen.core.files import bundled
from bigtom_gen.core.interfaces import Ask, Method, Question
from bigtom_gen.core.prompts import render, reworded
from bigtom_gen.core.requests import Message, Reply
from bigtom_gen.core.seeds import digest
from bigtom_gen.core.text import folded
from bigtom_gen.core.thinking import without_thinking
from bigtom_gen.core.yaml_files import Strict, load_yaml
from bigtom_gen.evaluation.methods.notes import named_in, of_events, of_mails
from bigtom_gen.evaluation.methods.prompting import BLANK


class _Lesson(Strict):
    instruction: str
    story: str
    notes: str


@cache
def _lessons() -> dict[str, _Lesson]:
    return load_yaml(bundled("evals") / "notes.yaml", dict[str, _Lesson])


def is_mail(story: str) -> bool:
    return bool(re.search("^From: .+\nTo: ", story, re.MULTILINE))


class NoteTaking(Method):
    """The model takes notes without seeing the question, so one reply serves all the questions about a story."""

    name, calls, reasons = "track-lines", 2, False

    async def __call__(self, question: Question, ask: Ask) -> Reply:
        first = await ask(self._first_prompt(question.story))
        if first.finish == "stop" and (prompt := self.second_prompt(without_thinking(first.text or ""), question)):
            return await ask(prompt, final=True)
        return Reply(finish=first.ending, reason=first.reason)

    def second_prompt(self, notes: str, question: Question) -> str | None:
        story = self._story(notes, question.story, question.question)
        return story and replace(question, story=story).prompt()

    def _first_prompt(self, story: str) -> list[Message]:
        lesson = _lessons()["mails" if is_mail(story) else "events"]
        return [
            {"role": "user", "content": f"{lesson.instruction}\n\nStory: {lesson.story}"},
            {"role": "assistant", "content": lesson.notes},
            {"role": "user", "content": f"Story: {story}"},
        ]

    def _story(self, reply: str, story: str, question: str) -> str | None:
        """Asked for one belief, a small model is shown that alone, since it would go by the story's last words."""
        notes = (of_mails if is_mail(story) else of_events)(reply)
        if not notes.facts:
            return None
        named = named_in(question, notes.people)
        chains = [named]
        if not (is_one_belief := named and re.fullmatch(r"at the end, what does .* believes? .*", folded(question))):
            heads = [[], named[:1]] if named else [[]]
            chains = [[], *([*head, person] for head in heads for person in notes.people if person not in head)]
            chains += [named] if named not in chains else []
        shown = [
            ([notes.people[p] for p in chain], [(name, notes.believes(chain, f)) for f, name in notes.facts.items()])
            for chain in chains
        ]
        return render("noted", story="" if is_one_belief else story, chains=shown)

    @cached_property
    def version(self) -> str:
        lessons = [lesson.model_dump() for lesson in _lessons().values()]
        return digest(BLANK.prompt(), lessons, *reworded("question", "noted"))[:8]
