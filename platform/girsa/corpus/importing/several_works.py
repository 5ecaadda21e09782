"""Applies --work to a file that has one witness each of several works, as Text-Fabric may."""

from dataclasses import replace

from girsa.readers.document import Document
from girsa.text.account import LetterAccount
from girsa.text.references import is_catalogued, title

ONE_WORK = "of the file's several works, only the one that was named is wanted"


def within_work(
    documents: list[Document], work: str | None, account: LetterAccount
) -> list[Document]:
    """A name that one of the works has picks that. Any other makes them the books of one work."""
    if not work or len({document.work for document in documents}) < 2:
        return documents
    for document in documents:
        if document.work and title(document.work).work == title(work).work:
            account.assumed(ONE_WORK, document.work)
            return [document]

    passages = []
    for document in documents:
        # The references of a catalogued work name their books already.
        book = "" if not document.work or is_catalogued(document.work) else document.work
        for passage in document.passages:
            passages.append(passage._replace(ref=f"{book} {passage.ref}".strip()))
    return [replace(documents[0], passages=passages)]
