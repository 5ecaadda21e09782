"""Shows a work's versions in the reader, beside each passage of the original."""

from collections import defaultdict

from girsa import Connection, rows
from girsa.console.kit import BesideText, Fragment, Pages, ReaderLayer, ShownText
from girsa_analyzers.held_out import chapter_of
from girsa_analyzers.versions.beside import Chapter, is_linked, translations, versions_of

_PASSAGES = (
    "SELECT passage_id, witness, ref, text, language FROM passages WHERE passage_id = ANY(%s)"
)


def _chapters(text: ShownText) -> list[Chapter]:
    refs = defaultdict(list)
    for passage in text.passages:
        chapter = chapter_of(passage.ref) if ":" in passage.ref else ""
        refs[passage.division, chapter].append(passage.ref)
    return [Chapter(text.witness.work, division, own) for (division, _), own in refs.items()]


def _versions_to_show(db: Connection, text: ShownText) -> list[str]:
    versions = versions_of(db, text.witness.work)
    return [] if text.witness.siglum in versions else versions


def _beside(db: Connection, text: ShownText) -> list[BesideText]:
    versions = _versions_to_show(db, text)
    if not versions:
        return []
    found = [one for chapter in _chapters(text) for one in translations(db, versions, chapter)]
    passage_ids = [translation.passage_id for translation in found]
    passages = {row["passage_id"]: row for row in rows(db, _PASSAGES, [passage_ids])}
    shown = []
    for translation in found:
        version = passages[translation.passage_id]
        label = f"{version['witness']}, {version['ref']}"
        if not translation.is_linked:
            label += " (by its number)"
        path = f"/passages/{translation.passage_id}"
        shown += [
            BesideText(passage.id, label, path, version["text"], version["language"])
            for passage in text.passages
            if passage.ref == translation.original_ref
        ]
    return shown


def _offer_to_link(db: Connection, text: ShownText) -> Fragment | None:
    if text.chosen_passage:
        return None
    chapters = _chapters(text)
    unlinked = [
        version
        for version in _versions_to_show(db, text)
        if not all(is_linked(db, version, chapter) for chapter in chapters)
    ]
    if not unlinked:
        return None
    return Fragment("link-versions/unlinked", {"versions": unlinked, "work": text.witness.work})


PAGES = Pages(layers=[ReaderLayer("link-versions", _beside, panel=_offer_to_link)])
