"""The style paper's preparation: labelled blocks of 50 words, freed of the marks of an edition.

Abbreviations are expanded and spelling is levelled, so that a model learns the author's style and
not the printer's. The Mishnah is taken out of the Talmuds, since it is a class of its own.
"""

import tomllib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from importlib.resources import files
from typing import NamedTuple

from girsa import Context, GirsaError
from girsa.corpus.word_rows import ABSENT
from girsa.text.abbreviations import expansions
from girsa.text.letters import GERESH, GERSHAYIM, HEBREW_LETTER, normalise, skeleton
from girsa.text.spelling import levelled
from girsa.text.word import is_damaged

BLOCK_WORDS = 50
# A class needs one block to learn from and one to calibrate on.
_FEWEST_BLOCKS = 2

_DATA = tomllib.loads((files("girsa_analyzers.style") / "preparation.toml").read_text("utf-8"))
_USUAL_SPELLINGS: dict[str, str] = _DATA["spellings"]
_TALMUDS = frozenset(_DATA["mishnah"]["works"])
_MISHNAH_OPENINGS = frozenset(_DATA["mishnah"]["opening"])
_MISHNAH_CLOSINGS = frozenset(_DATA["mishnah"]["closing"])
_MISHNAH_MARKERS = _MISHNAH_OPENINGS | _MISHNAH_CLOSINGS
_MISHNAH_HEADING: str = _DATA["mishnah"]["heading"]
_GEMARA_HEADING: str = _DATA["mishnah"]["next_heading"]

# An opening word further than this many words from the closing one did not open a Mishnah.
_LONGEST_MISHNAH = 700
# A passage without markers is a Mishnah if the Mishnah has over this share of its phrases.
_MISHNAH_SHARE = 0.33

_LABELLED_TEXTS = """
    SELECT work, witness, style_class, array_agg(ink ORDER BY sequence) AS passages
    FROM passages JOIN witnesses USING (work, witness)
    WHERE style_class IS NOT NULL AND (cardinality(%s::text[]) = 0 OR collections && %s::text[])
      AND passages.language IN ('he', 'arc') AND NOT is_version
    GROUP BY work, witness, style_class
    ORDER BY work, witness, style_class
"""


class Block(NamedTuple):
    """One example to learn from or to test on."""

    words: list[str]
    """Their ink, not yet levelled."""
    style_class: str
    work: str
    witness: str
    number: int
    """Its order among the blocks that its witness has of its class."""


@lru_cache(maxsize=1 << 19)
def levelled_words(ink: str) -> tuple[str, ...]:
    """The skeletons that a written word comes to: several for an abbreviation, or none.

    An abbreviation that cannot be expanded keeps a geresh at its end.
    """
    if not HEBREW_LETTER.match(ink):
        return ()
    is_abbreviation = GERESH in ink or GERSHAYIM in ink
    if is_abbreviation and not expansions(ink):
        return (normalise(ink) + GERESH,)
    return tuple(skeleton(levelled(word)) for word in _spelled_out(ink) if word)


def levelled_text(inks: Sequence[str]) -> list[str]:
    """The words of a text for an encoder, which needs real spellings and not skeletons."""
    return [word for ink in inks for word in _spelled_out(ink)]


def _spelled_out(ink: str) -> list[str]:
    """The words that a written one stands for, as usually spelled. One to be ignored is empty."""
    meanings = expansions(ink)
    words = meanings[0] if meanings else ink
    return [_USUAL_SPELLINGS.get(word, word) for word in words.split()]


def labelled_blocks(context: Context, collections: Sequence[str] = ()) -> list[Block]:
    """All text that has a style class, in these collections or else in any."""
    texts = context.sql(_LABELLED_TEXTS, [list(collections), list(collections)])
    mishnah_passages = []
    for text in texts:
        if text["work"] == "Mishnah":
            mishnah_passages += text["passages"]
    mishnah_phrases = _phrases(" ".join(mishnah_passages))

    blocks = []
    for text in texts:
        if text["work"] in _TALMUDS:
            words = _gemara(text["passages"], mishnah_phrases)
        else:
            words = _whole_words(text["passages"])
        for number, block_words in enumerate(_cut_into_blocks(words)):
            block = Block(block_words, text["style_class"], text["work"], text["witness"], number)
            blocks.append(block)
    return blocks


def _whole_words(passages: Iterable[str]) -> list[str]:
    words = " ".join(passages).split()
    # `isalpha` settles nearly every word, and is much the quicker test.
    return [word for word in words if word.isalpha() or not (word == ABSENT or is_damaged(word))]


def _cut_into_blocks(words: list[str]) -> list[list[str]]:
    """What is left at the end makes a block only if it is at least half as long as the others."""
    last_start = len(words) - BLOCK_WORDS // 2
    return [words[start : start + BLOCK_WORDS] for start in range(0, last_start + 1, BLOCK_WORDS)]


def _gemara(passages: Iterable[str], mishnah_phrases: set[int]) -> list[str]:
    """The words of a Talmud without its Mishnah, whether that is marked or not."""
    passages = without_headed_mishnah(passages)
    kept = [ink for ink in passages if not _is_unmarked_mishnah(ink, mishnah_phrases)]
    return without_mishnah(_whole_words(kept))


def without_headed_mishnah(passages: Iterable[str]) -> list[str]:
    """Leaves out the passages from one headed as a Mishnah up to one headed as a Halakhah.

    Both headings are everyday words, so they count only at the beginning of a passage.
    """
    kept: list[str] = []
    opening = None
    previous_heading = None
    for passage in passages:
        heading, _, rest = passage.partition(" ")
        if heading == _MISHNAH_HEADING and (opening is None or heading != previous_heading):
            opening = len(kept)
        previous_heading = heading
        if not _MISHNAH_CLOSINGS.isdisjoint(passage.split()):
            opening = None
        elif heading == _GEMARA_HEADING and opening is not None:
            if len(" ".join(kept[opening:]).split()) <= _LONGEST_MISHNAH:
                del kept[opening:]
                passage = rest
            opening = None
        kept.append(passage)
    return kept


def _is_unmarked_mishnah(passage: str, mishnah_phrases: set[int]) -> bool:
    phrases = _phrases(passage)
    is_like_mishnah = len(phrases & mishnah_phrases) > _MISHNAH_SHARE * len(phrases)
    # A passage with a marker must stay, or `without_mishnah` would miss the marker.
    return is_like_mishnah and _MISHNAH_MARKERS.isdisjoint(passage.split())


def _phrases(text: str) -> set[int]:
    """A hash of every four levelled words in a row."""
    words = [word for ink in text.split() for word in levelled_words(ink)]
    return set(map(hash, zip(words, words[1:], words[2:], words[3:], strict=False)))


def without_mishnah(words: Sequence[str]) -> list[str]:
    """Leaves out what stands between the words that open and close a Mishnah, and those words.

    The opening word is an ordinary one too, so only the last before a closing word counts.
    """
    kept: list[str] = []
    opening = None
    for word in words:
        if (
            word in _MISHNAH_CLOSINGS
            and opening is not None
            and len(kept) - opening <= _LONGEST_MISHNAH
        ):
            del kept[opening:]
            opening = None
            continue
        if word in _MISHNAH_OPENINGS:
            opening = len(kept)
        kept.append(word)
    return kept


def check_enough(blocks: Sequence[Block]) -> None:
    """Raises an error that says what is lacking, unless a model can be trained on these."""
    sizes = Counter(block.style_class for block in blocks)
    classes = sorted(sizes)
    if len(classes) < 2:
        shortage = f"only {classes[0]!r} has enough" if classes else "no text has a class"
        raise GirsaError(
            f"style needs text of at least two classes, and {shortage}; "
            "give texts a style class when you import them"
        )
    too_small = [name for name in classes if sizes[name] < _FEWEST_BLOCKS]
    if too_small:
        raise GirsaError(
            f"each class needs at least {BLOCK_WORDS * _FEWEST_BLOCKS} words, "
            f"and these have fewer: {', '.join(too_small)}"
        )


def classes_of(blocks: Iterable[Block]) -> list[str]:
    """Their classes, in the order in which a model numbers them."""
    return sorted({block.style_class for block in blocks})
