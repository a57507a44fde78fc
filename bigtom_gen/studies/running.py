"""A study while people take part. Each step is on the disk before the page that follows it is sent."""

import logging
import secrets
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bigtom_gen.core.errors import InputError
from bigtom_gen.core.files import append_line
from bigtom_gen.core.items import OPEN
from bigtom_gen.core.kinds import ANSWER
from bigtom_gen.core.open_items import needs_grader
from bigtom_gen.core.seeds import shuffled
from bigtom_gen.core.text import unused
from bigtom_gen.families.kinds import KINDS, key_of, read_and_score
from bigtom_gen.store.participants import (
    EVENTS,
    RESULTS,
    Event,
    Participant,
    design_of,
    read_excluded,
    read_participants,
)
from bigtom_gen.store.results import Result
from bigtom_gen.store.runs import Run
from bigtom_gen.store.study_design import materials
from bigtom_gen.studies.assignment import Dealer, check_steps
from bigtom_gen.studies.identities import SUBMISSION, PlatformIds
from bigtom_gen.studies.texts import Texts

log = logging.getLogger(__name__)

# After so long, someone who has not finished is taken to have left, and their items are dealt again.
LAPSE_S = 30 * 60
HUMANS = "humans"


@dataclass(frozen=True)
class Page:
    """All that a participant is sent. `options` are as shown, and `keyed` is empty unless there are `statements`."""

    step: int
    story: str
    question: str
    options: list[str]
    rules: str = ""
    several: bool = False
    statements: Mapping[str, str] | None = None
    keyed: Sequence[int] = ()
    # Of an item without options: how to answer, and its key if that is to be rated.
    note: str = ""
    key: str = ""


class OpenStudy:
    def __init__(self, run: Run, texts: Texts) -> None:
        self.run, self.texts, self.identities = run, texts, PlatformIds(run.path)
        self.design, self.steps = design_of(run)
        self.people = read_participants(run)
        self._excluded = read_excluded(run.path, self.people)
        self._items = {item.id: item for item in run.items}
        self._dealer = Dealer(run.items, self.design.per_item, run.manifest.seed)
        self._list_payments()

    def join(self, platform: Mapping[str, str], secret: str) -> None:
        """Note a person's consent, and the secret by which their browser is known. A second time changes nothing.

        A platform's id is known to others, so it takes the submission's id too to go on in another browser. A link
        that never had one can be used again only until its first answer.
        """
        if (same := self.identities.by_secret(secret)) and same.participant in self.people:
            return
        if (known := self.identities.by_person(platform)) and known.participant in self.people:
            submission = known.platform.get(SUBMISSION)
            if platform.get(SUBMISSION) != submission or (self.people[known.participant].done and not submission):
                raise InputError("You have begun this study in another browser. Please go on there.")
            self.identities.add(known.participant, platform, secret)
            return
        pseudonym = known.participant if known else unused(f"p{secrets.token_hex(4)}", self.people)
        self.identities.add(pseudonym, platform, secret)
        self._note(pseudonym, "joined", consent=self.texts.consent_hash)
        self._list_payments()

    def page(self, person: Participant) -> Page | None:
        """The page that a person is on, which stays until it is answered, or None at the end."""
        # Someone whose answers were deleted would be given their last page again and again.
        if person.done >= self.steps or len(person.shown) > person.done + 1:
            return None
        if len(person.shown) == person.done:
            self._deal(person)
        shown = person.shown[-1]
        order, step = shown.order or (), len(person.shown)
        if shown.check is not None:
            check = materials().checks[shown.check]
            return Page(step, check.story, check.question, [check.options[index] for index in order])
        item, rates = self._items[str(shown.item_id)], self.design.mode == "rate"
        return Page(
            *(step, item.story, item.question, [item.options[index] for index in order]),
            rules=item.rules,
            several=item.kind == "multi",
            statements=materials().statements if rates else None,
            keyed=list(map(order.index, item.keyed)) if rates else (),
            note="Answer in as few words as will do." if item.kind == OPEN else "",
            key=key_of(item) if rates and not item.options else "",
        )

    def answer(self, person: Participant, places: Sequence[int], quality: Mapping[str, int], typed: str = "") -> None:
        """Store the answer to a person's page: places among its options as shown, its ratings, or what was typed.

        Raises ValueError for a text that holds no answer. One that only a grader could judge is stored without a score.
        """
        self._store(person, places, quality, typed)
        if person.done == self.steps:
            self._list_payments()

    def _list_payments(self) -> None:
        """Someone who was excluded has done the work all the same. The list can be made anew, so it stops nobody."""

        def status(person: Participant) -> str:
            return "unfinished" if person.done < self.steps else "finished" if all(person.checks) else "failed"

        try:
            self.identities.list_payments({name: status(person) for name, person in self.people.items()})
        except (OSError, InputError) as error:
            log.warning("The list of whom to pay could not be written: %s", error)

    def _store(self, person: Participant, places: Sequence[int], quality: Mapping[str, int], typed: str) -> None:
        shown = person.shown[-1]
        picked = sorted({(shown.order or ())[place] for place in places})
        if shown.check is not None:
            return self._note(person.pseudonym, "checked", passed=picked == [0])
        item = self._items[str(shown.item_id)]
        kind, answer = KINDS[item.kind], picked[0] if len(picked) == 1 and KINDS[item.kind].picks_one else (*picked,)
        if not (item.options or quality) and (answer := read_and_score(item, f"{ANSWER} {typed}")[0]) is None:
            raise ValueError
        score = None if quality or needs_grader(item) else kind.score(item, answer)
        given: dict[str, Any] = {"choice": None} | ({} if quality else kind.recorded(answer))
        result = Result(
            item_id=item.id,
            model=HUMANS,
            method=self.design.mode,
            status="answered",
            **given,
            reply=typed or None,
            correct=None if score is None else score == 1,
            score=score,
            order=shown.order or (),
            sample=0,
            scoring="text",
            participant=person.pseudonym,
            seconds=round(time.time() - shown.time, 1),
            quality=dict(quality) or None,
        )
        append_line(self.run.path / RESULTS, result.to_json())
        person.results.append(result)

    def _deal(self, person: Participant) -> None:
        salt, step = (self.run.manifest.seed, person.pseudonym), len(person.shown)
        if step in check_steps(self.design.checks, self.steps, *salt):
            check = shuffled(range(len(materials().checks)), *salt)[len(person.checks)]
            order = shuffled(range(len(materials().checks[check].options)), *salt, step)
            return self._note(person.pseudonym, "shown", check=check, order=order)
        # The researcher may be in the middle of typing this file.
        with suppress(InputError):
            self._excluded = read_excluded(self.run.path, self.people)
        own, taken = (
            [self._items[event.item_id] for each in people for event in each.shown if event.item_id]
            for people in ([person], filter(self._may_count, self.people.values()))
        )
        item = self._dealer.deal(own, taken, person.pseudonym, step)
        order = list(range(len(item.options)))
        order = order if item.kind == "rating" else shuffled(order, *salt, step)
        self._note(person.pseudonym, "shown", item_id=item.id, order=order)

    def _may_count(self, person: Participant) -> bool:
        standing = person.standing(self.steps, self._excluded)
        return standing == "counted" or (standing == "unfinished" and time.time() - person.last_seen < LAPSE_S)

    def _note(self, pseudonym: str, kind: Any, **more: Any) -> None:
        event = Event(participant=pseudonym, event=kind, time=round(time.time(), 1), **more)
        append_line(self.run.path / EVENTS, event.model_dump_json(exclude_none=True))
        self.people.setdefault(pseudonym, Participant(pseudonym, event.time)).note(event)
