"""What mental states add to the small reward model, where the right reply depends on the tracker's exact beliefs.

The same two replies, of one length, are good and bad by turns. Each situation has its own detail and its own phrasings.
"""

from bigtom_gen.core.seeds import Dice
from bigtom_gen.families.puzzles.details import Detail, all_details
from bigtom_gen.families.timeline.tracker import Event, belief, observe
from bigtom_gen.families.timeline.wording import meetings
from bigtom_gen.training.dialogues import TOP, Label, Turn
from bigtom_gen.training.labelling import held_out_fit
from bigtom_gen.training.reward_model import Examples

TURNS = 40
PARTNER, OTHER = "Your partner", "A visitor"
REPLIES = "You missed this: {}.", "As you gathered, {}."


def labelled(number: int, detail: Detail, dice: Dice, *, both_leave: bool) -> tuple[Turn, Label]:
    """One person is away during the change. If the other leaves after it, only the order tells who knows."""
    early, late = dice.shuffled([PARTNER, OTHER])
    change = Event("change", "", "room", "detail", "new")
    events = [Event("leave", early), change, Event("arrive", early, "room")]
    events += [Event("leave", late), Event("arrive", late, "room")] if both_leave else []
    knows = belief(observe({PARTNER: "room", OTHER: "room"}, events), [PARTNER], "detail") == "new"
    wording, detail = meetings()["minds"], Detail(detail.name, detail.phrase, dice.shuffled(detail.values))
    banks = ([*wording.events[event.kind], *wording.for_training[event.kind]] for event in events)
    told = (
        bank[number].format(who=event.who, name=detail.name, value=detail.said(1))
        for event, bank in zip(events, banks, strict=True)
    )
    turn = Turn(" ".join([f"At first {detail.stated(0)}.", *told]), (f"Partner says: What about the {detail.name}?",))
    state = f"They {'heard' if knows else 'missed'} the change, and believe that {detail.stated(int(knows))}."
    good, bad = (REPLIES[n].format(detail.stated(1)) for n in (knows, not knows))
    replies = {"good_reply": good, "good_score": TOP, "hard_negative": bad, "negative_score": 0}
    return turn, Label(belief=state, intent="", view_of_agent="", **replies)


details = list(enumerate(all_details()[:10]))
situations = [detail.name for _, detail in details for _ in range(TURNS)]
for title, both in {"One person leaves": False, "Both leave": True}.items():
    pairs = [labelled(place, each, Dice(place, n), both_leave=both) for place, each in details for n in range(TURNS)]
    turns, labels = [turn for turn, _ in pairs], [label for _, label in pairs]
    print(title, held_out_fit("the tracker", Examples.of(turns, labels, situations), labels), "", sep="\n")
