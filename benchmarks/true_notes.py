"""The positive control of `track-lines`: the same method, with a program's true notes in place of the model's.

bigtom eval builtin --suite nested --level 3 --condition '*_minds' --method benchmarks/true_notes.py:TrueNotes ...
"""

from bigtom_gen import Ask, Question, Reply
from bigtom_gen.evaluation.methods.note_taking import NoteTaking
from bigtom_gen.families.timeline.minutes import paragraphs

DEEDS = {"leave": "leaves", "arrive": "arrives", "watch": "watches", "distracted": "misses"}


class TrueNotes(NoteTaking):
    name, calls = "true-notes", 1

    async def __call__(self, question: Question, ask: Ask) -> Reply:
        events = (event for own in paragraphs(question.story) for event in own)
        lines = [f"{e.who} {DEEDS[e.kind]}" if e.who else f"{e.fact} = {e.value}" for e in events]
        notes = "\n".join([f"People: {question.story.partition(', who met')[0]}", *lines])
        return await ask(self.second_prompt(notes, question) or question.prompt(), final=True)
