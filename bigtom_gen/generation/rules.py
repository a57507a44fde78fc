"""The checks on a draft that need no model."""

import re
from collections.abc import Iterator, Mapping

from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.text import content_words, sentences, words
from bigtom_gen.families.causal.expansion import AmbiguousScenario
from bigtom_gen.families.causal.template import Rule, Slot
from bigtom_gen.generation.forms import Finding
from bigtom_gen.generation.recipe import Recipe
from bigtom_gen.store.splits import MAX_SLOT

MAX_WORDS = 60
_ENDINGS = {"sentence": (".", "!"), "question": ("?",)}


def check_slots(recipe: Recipe, slots: Mapping[str, str]) -> list[Finding]:
    findings = []
    for name, slot in recipe.written().items():
        if name not in slots or (slot.may_be_empty and not slots[name]):
            continue
        problems = [("malformed", detail) for detail in _form_problems(slot, slots[name])]
        problems += [(rule.fault, detail) for rule in slot.rules for detail in _broken(rule, slots[name], slots)]
        findings += [Finding(fault=fault, slot=name, detail=detail, check="rules") for fault, detail in problems]
    return findings


def check_rules(recipe: Recipe, slots: Mapping[str, str]) -> list[Finding]:
    if findings := check_slots(recipe, slots):
        return findings
    try:
        for suite in recipe.suites:
            list(suite.expand([Scenario(id="draft", slots=dict(slots))]))
    except AmbiguousScenario as error:
        return [Finding(fault="repeated_text", slot="", detail=str(error), check="rules")]
    return []


def _form_problems(slot: Slot, text: str) -> Iterator[str]:
    bare = text.rstrip("\"”’')")
    if not words(text):
        yield "It is empty."
    elif len(text.split()) > MAX_WORDS or len(text) > MAX_SLOT:
        yield f"It is longer than {MAX_WORDS} words."
    elif re.search(r"[{}\[\]<>]|\*\*", text):
        yield "It holds markup or a placeholder."
    elif slot.form == "phrase":
        if bare.endswith((".", "?", "!")):
            yield "It must be a phrase, with no full stop."
    elif not bare.endswith(_ENDINGS[slot.form]) or text[0].islower() or len(sentences(text)) > 1:
        yield f"It must be exactly one {slot.form}, with a capital and a closing {_ENDINGS[slot.form][0]!r}."


def _broken(rule: Rule, text: str, slots: Mapping[str, str]) -> Iterator[str]:
    for name in (slots[other] for other in rule.mentions if other in slots):
        if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text):
            yield f"It must mention {name}."
    for name in (slots[other] for other in rule.omits if other in slots):
        # "Mira's jar" says nothing about where Mira is.
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w|['’]s)", text):
            yield f"It must not mention {name}."
    for phrase in rule.avoids:
        if f" {' '.join(words(phrase))} " in f" {' '.join(words(text))} ":
            yield f"It must not say {phrase!r}."
    if rule.hides:
        hidden, against = (slots.get(other, "") for other in rule.hides)
        telling = content_words(hidden) - content_words(against)
        if telling and telling <= content_words(text):
            yield f"It has the words that set {rule.hides[0]} apart ({', '.join(sorted(telling))})."
