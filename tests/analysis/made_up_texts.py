"""A small corpus of made-up words for `test_any_sequence`, and the runs that can be asked of it.

No word stands twice in a line, so it is always plain what has become of a word.
"""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from girsa import Selection

BIBLE = "Hebrew Bible"
VERSES = ("Gen 1:1", "Gen 1:2", "Gen 2:1", "Isa 1:1", "Isa 1:2", "Isa 2:1")
VERSE_WORDS = 14
PHRASES_IN_A_STYLE = 17


def made_up_words(count):
    random = Random(0)
    words = ["".join(random.choices("בגדזחטלסעקרשת", k=5)) for _ in range(count)]
    return list(dict.fromkeys(words))


# Each text below takes a part of this list that no other has.
WORDS = made_up_words(900)
SCRIPTURE = {
    ref: WORDS[VERSE_WORDS * number : VERSE_WORDS * (number + 1)]
    for number, ref in enumerate(VERSES)
}
LAW_STYLE = WORDS[100:134]
TALE_STYLE = WORDS[134:168]
TALES = {
    "a": WORDS[600:614],
    "b": WORDS[614:620] + SCRIPTURE["Isa 1:1"][:8],
    "c": WORDS[620:634],
}
SPARE_WORDS = WORDS[700:]


def prose(style, first_word, paragraphs):
    """A style's two-word phrases, with words between them that no other paragraph has."""
    unused_words = iter(WORDS[first_word:])
    text = {}
    for paragraph in range(paragraphs):
        words = []
        for step in range(PHRASES_IN_A_STYLE):
            phrase = (paragraph + step) % PHRASES_IN_A_STYLE
            words += style[2 * phrase : 2 * phrase + 2]
            words.append(next(unused_words))
        text[f"{2 * paragraph + 1}:1"] = words
    return text


def copied(text, siglum):
    """The text with one variant and one lacuna of its own in each line."""
    random = Random(siglum)
    copy = {}
    for key, original in text.items():
        words = list(original)
        variant, lacuna = random.sample(range(1, len(words) - 1), 2)
        if random.random() < 0.5:
            words[variant] = "ו" + original[variant]
        else:
            words[variant] = "".join(reversed(original[variant]))
        words[lacuna] = f"{original[lacuna][:2]}[{original[lacuna][2:]}]"
        copy[key] = words
    return copy


@dataclass(frozen=True)
class MadeUpWitness:
    work: str
    siglum: str
    collection: str
    referenced: bool = True
    """If not, its file has no references, and the keys of its text only tell its lines apart."""
    style_class: str | None = None


ORIGINALS = {
    MadeUpWitness(BIBLE, "L", "prints"): SCRIPTURE,
    MadeUpWitness(BIBLE, "A", "scrolls"): copied(SCRIPTURE, "A"),
    MadeUpWitness(BIBLE, "B", "scrolls"): copied(SCRIPTURE, "B"),
    MadeUpWitness(BIBLE, "C", "scrolls"): copied(SCRIPTURE, "C"),
    MadeUpWitness("Tales", "P", "tales", referenced=False): copied(TALES, "P"),
    MadeUpWitness("Tales", "Q", "tales", referenced=False): copied(TALES, "Q"),
    MadeUpWitness("Tales", "R", "tales", referenced=False): copied(TALES, "R"),
    MadeUpWitness("Law", "Law", "sources", style_class="law"): prose(LAW_STYLE, 170, 6),
    MadeUpWitness("Tale", "Tale", "sources", style_class="tale"): prose(TALE_STYLE, 280, 6),
    MadeUpWitness("Anthology", "Y", "anthology"): prose(TALE_STYLE, 400, 2),
    # The source of the anthology's first paragraph, which is lost until this is imported.
    MadeUpWitness("Found", "F", "sources"): prose(TALE_STYLE, 400, 1),
}
"""The first text of each witness: the words of each line, by its key."""

FIRST_TEXTS = {
    witness: text for witness, text in ORIGINALS.items() if witness.siglum not in ("C", "F")
}


class RunOrder(NamedTuple):
    analyzer: str
    parameters: dict
    selection: Selection


FIRST_ORDERS = [
    RunOrder("restore", {"encoder": "none"}, Selection(collections=["scrolls"])),
    RunOrder("stemma", {}, Selection(works=["Isaiah"])),
    RunOrder("variants", {}, Selection(works=["Tales"])),
    RunOrder("reuse", {}, Selection(works=["Tales"])),
    RunOrder("lost", {"style_class": "tale", "sources": "sources"}, Selection(works=["Anthology"])),
]

IN_THE_BIBLE = [
    Selection(works=[BIBLE]),
    Selection(works=["Isaiah"]),
    Selection(works=["Genesis"]),
    Selection(ranges=["Isa 1"]),
    Selection(ranges=["Gen 1:2..2:1"]),
    Selection(works=["Isaiah"], witnesses=["L", "A", "B"]),
    Selection(witnesses=["A", "B"]),
    Selection(collections=["scrolls"]),
]
WITH_THE_TALES = [Selection(works=["Tales"]), Selection(witnesses=["P", "Q"]), Selection()]
IN_THE_ANTHOLOGY = [Selection(works=["Anthology"]), Selection(works=["Anthology"], ranges=["3"])]
SELECTIONS = IN_THE_BIBLE + WITH_THE_TALES


class OrderChoices(NamedTuple):
    """Any of the analyzers can be run with any of the parameters on any of the selections."""

    analyzers: list[str]
    parameters: list[dict]
    selections: list[Selection]


ORDER_CHOICES = [
    OrderChoices(
        ["collate", "variants", "stemma"],
        [{}, {"base": "A"}, {"layer": "uncorrected"}, {"pairs": "all"}],
        SELECTIONS,
    ),
    OrderChoices(
        ["restore"], [{"encoder": "none"}, {"encoder": "none", "candidates": 2}], SELECTIONS
    ),
    OrderChoices(["reuse"], [{}, {"sources": "prints"}], SELECTIONS),
    OrderChoices(["quotations", "proofread", "style"], [{}], WITH_THE_TALES),
    OrderChoices(
        ["lost"],
        [{"style_class": "tale"}, {"style_class": "tale", "sources": "sources"}],
        IN_THE_ANTHOLOGY,
    ),
]


def random_order(random):
    choices = random.choice(ORDER_CHOICES)
    return RunOrder(
        analyzer=random.choice(choices.analyzers),
        parameters=random.choice(choices.parameters),
        selection=random.choice(choices.selections),
    )
