"""Reviews of the candidates for lost material."""

from girsa import ReviewQueue, Topic

LOST = Topic("lost", subject="span")

CANDIDATES = ReviewQueue(
    LOST,
    "SELECT *, style_class AS label, probability AS score FROM lost_candidates",
    if_missing="no candidate of that class begins there; see the view lost_candidates",
)
