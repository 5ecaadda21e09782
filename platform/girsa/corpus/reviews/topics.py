"""What a review is, and the topics under which analyzers have them recorded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from girsa import plugins

Verdict = Literal["accepted", "rejected", "corrected"]
"""`corrected` says that the value is the author's own, and not one that was proposed."""

Subject = Literal["word", "reading", "pair", "span"]
"""What makes two reviews of a topic be about one thing, so that only the later stands.

- word: they are on the same word.
- reading: the same, but rejecting one value leaves the reviews of other values standing.
- pair: they are on the same two words, whichever of the two each was made on.
- span: they have the same value, and share at least half of the shorter's words.
"""


class Spot(NamedTuple):
    """A word of one revision of a passage."""

    passage_id: int
    revision: int
    position: int


class Signature(NamedTuple):
    author: str
    note: str | None = None
    seen: int | None = None
    """The id of the latest review that the author was shown, or 0 for none.

    A newer one on the same word is then a conflict. With None, that is not checked.
    """


@dataclass
class Review:
    topic: Topic
    verdict: Verdict
    spot: Spot
    quoted: str
    """The words that it is about, which begin at `spot`."""
    value: str | None
    """The reading or label that was judged or given."""
    counterpart: str | None = None
    """For a review of two words, the other one."""
    counterpart_spot: Spot | None = None
    id: int = 0
    work_id: int = 0
    """This and the id are known once it is recorded."""


def _verdict_on_value(review: Review) -> str:
    return f"{review.verdict} it as {review.value}"


@dataclass(frozen=True)
class Topic:
    """One kind of decision, such as which reading fills a lacuna."""

    name: str
    subject: Subject = "span"
    describe: Callable[[Review], str] = _verdict_on_value
    """What the author did, in words that follow their name."""
    obeyed_by: Sequence[str] = ()
    """Analyzers whose results a review may make void. The console renews those at once."""


def analyzers_obeying(topic_name: str) -> Sequence[str]:
    """There are none for a topic without an entry point, as when its plugin has been removed."""
    if topic_name not in plugins.installed("topic"):
        return ()
    topic: Topic = plugins.load("topic", topic_name)
    return topic.obeyed_by
