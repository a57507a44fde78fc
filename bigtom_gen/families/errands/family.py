"""The ladder `errands`. Its words are model-written."""

from collections import Counter
from collections.abc import Sequence

from bigtom_gen.core.files import as_stored
from bigtom_gen.core.items import Item
from bigtom_gen.core.ladders import Ladder
from bigtom_gen.core.scenarios import Scenario
from bigtom_gen.core.seeds import Dice
from bigtom_gen.core.text import listed
from bigtom_gen.families.errands.checker import Explaining
from bigtom_gen.families.errands.shopper import NO_ORDER, UNWANTED, Mind, Shopper, counts, draw_shopper, ordered
from bigtom_gen.families.puzzles.cast import endless, people_of, setting_of

SHOPS = ("Millgate", "Northway", "Quayside", "Eastcross", "Highbank", "Southend")
_GOODS = """tea soap rice honey flour butter cheese coffee sugar salt pepper jam milk bread pasta vinegar mustard cocoa
    yeast garlic ginger string glue paint chalk ink wool twine polish bleach shampoo toothpaste foil tape wax charcoal
    compost yoghurt cream lettuce spinach celery broccoli rhubarb tuna salmon ham bacon tofu barley oatmeal cinnamon
    ketchup syrup lemonade cider chocolate popcorn toffee marmalade"""
GOODS = _GOODS.split()
_PLAIN_RULES = (
    "{name} passes two shops each morning{way}, before they open. {stock} {name} may be wrong about that. When a flyer "
    "lists something that {name} wants, {name} leaves an order at the shop that {name} thinks sells it."
)
# Small models copy a placeholder such as GOOD into their answers.
_PLAIN_QUESTION = "Which one of the two goods does {name} want, and at which shop does {name} think it is sold?"
_QUESTION = (
    "{name} wants exactly {wanted} of the goods, and has the wrong shop in mind for exactly {wrong} of the wanted "
    "ones. Which goods does {name} want, and at which shop does {name} think that each is sold? Put each good before "
    "its shop, and separate the pairs with semicolons."
)
_RULES = (
    "{name} passes {count} shops each morning{way}, before they open. {stock} {name} has a fixed idea of which one "
    "shop sells each good, and it may be wrong. Each day a flyer lists the goods that are on offer, without their "
    "shops. {name} leaves an order at the shop that {name} expects to have the most wanted goods from that flyer, and "
    "leaves no order if there are none or if shops tie for the most. Nothing is delivered until later, so what {name} "
    "wants and believes never changes."
)


class Errands(Ladder):
    name, tasks = "errands", ("explain",)

    def make(self, scenario: Scenario, level: int, task: str, dice: Dice) -> list[Item]:
        while True:
            shopper = draw_shopper(dice, level)
            simple = _simple(dice, shopper)
            if level < 3 or not any(_explains(shopper, mind) for name, mind in simple.items() if name != "guess"):
                break
        (name,), shops = people_of(scenario, dice, 1, [*GOODS, *SHOPS]), dice.some(SHOPS, shopper.shops)
        goods, (wanted, wrong) = (
            sorted(endless(dice.shuffled(GOODS), len(shopper.sold))),
            counts(shopper.mind, shopper.sold),
        )

        def written(mind: Mind) -> str:
            return "; ".join(f"{goods[good]} at {shops[shop]}" for good, shop in enumerate(mind) if shop != UNWANTED)

        key = {
            "goods": goods,
            "shops": shops,
            "sold": shopper.sold,
            "days": shopper.days,
            "counts": [wanted, wrong][:level],
        }
        key |= {"solution": written(shopper.mind), "simple": {how: written(mind) for how, mind in simple.items()}}
        question = (_QUESTION if level > 1 else _PLAIN_QUESTION).format(name=name, wanted=wanted, wrong=wrong)
        story = _story(shopper, name, setting_of(scenario), goods, shops)
        return [Item.of(story=story, question=question, answer=as_stored(key), kind=Explaining.name)]


def _story(shopper: Shopper, name: str, setting: str, goods: Sequence[str], shops: Sequence[str]) -> str:
    def day(number: int, offered: Sequence[int], shop: int) -> str:
        order = "no order" if shop == NO_ORDER else f"an order at {shops[shop]}"
        return f"Day {number}: The flyer lists {listed([goods[good] for good in offered])}. {name} leaves {order}."

    stock = (
        f"{shop} sells {listed([g for g, at in zip(goods, shopper.sold, strict=True) if at == n])}."
        for n, shop in enumerate(shops)
    )
    way = f" on the way to {setting}" if setting else ""
    opening = (_RULES if len(goods) > 2 else _PLAIN_RULES).format(
        name=name, count=len(shops), way=way, stock=" ".join(stock)
    )
    return "\n".join([opening, "", *(day(number, *each) for number, each in enumerate(shopper.days, 1))])


def _explains(shopper: Shopper, mind: Mind) -> bool:
    has_counts = counts(mind, shopper.sold) == counts(shopper.mind, shopper.sold)
    return has_counts and all(ordered(mind, offered) == shop for offered, shop in shopper.days)


def _simple(dice: Dice, shopper: Shopper) -> dict[str, list[int]]:
    goods, (wanted, _) = range(len(shopper.sold)), counts(shopper.mind, shopper.sold)
    tallies = [
        Counter(shop for offered, shop in shopper.days if good in offered and shop != NO_ORDER) for good in goods
    ]
    keenest = sorted(goods, key=lambda good: -max(tallies[good].values(), default=0))[:wanted]
    guessed = dice.some(goods, wanted)
    return {
        "take the beliefs to be true": [shopper.sold[good] if good in keenest else UNWANTED for good in goods],
        "put each good where most orders went on its days": [
            max(range(shopper.shops), key=tallies[good].__getitem__) if good in keenest else UNWANTED for good in goods
        ],
        "guess": [dice.pick(range(shopper.shops)) if good in guessed else UNWANTED for good in goods],
    }
