"""Writes where a file's lines stand on their page."""

from collections.abc import Sequence

from girsa.corpus.storing.drafts import Draft, PassageRow
from girsa.db.bulk import copy_rows
from girsa.db.database import Connection
from girsa.readers.document import LineLayout, Point

_COLUMNS = (
    "passage_id, line_id, region_id, polygon, baseline, confidence, "
    "image, image_url, image_width, image_height, unit"
)


def write_layouts(
    connection: Connection, drafts: Sequence[Draft], stored: Sequence[PassageRow]
) -> None:
    """Replaces those of the `stored` passages. The drafts must have their ids."""
    if stored:
        statement = "DELETE FROM store.line_layout WHERE passage_id = ANY(%s)"
        connection.execute(statement, [[passage.id for passage in stored]])
    if rows := [_row(draft.id, draft.layout) for draft in drafts if draft.layout]:
        copy_rows(connection, "line_layout", _COLUMNS, rows)


def _row(passage_id: int, layout: LineLayout) -> tuple[object, ...]:
    image = layout.image
    return (
        passage_id,
        layout.line_id,
        layout.region_id,
        _written(layout.polygon),
        _written(layout.baseline),
        layout.confidence,
        image.name,
        image.address,
        image.width,
        image.height,
        image.unit,
    )


def _written(points: Sequence[Point]) -> str | None:
    return " ".join(f"{point.x:.10g},{point.y:.10g}" for point in points) or None
