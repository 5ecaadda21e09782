"""All that an analyzer's pages need from the console, in one place to import from."""

from girsa.console.extension import (
    BesideText,
    Fragment,
    Link,
    MarginLink,
    Pages,
    ReaderLayer,
    ScratchTool,
    ShownText,
    WordMark,
)
from girsa.console.freshness import freshness_of
from girsa.console.rendering import PAGE, address, download, render, see_other
from girsa.console.renewing import after_review
from girsa.console.review_form import SignedForm
from girsa.console.shared_pages import queue_page, table_page
from girsa.console.site import Db, Editor, Here, Offset, Reader

__all__ = [
    "PAGE",
    "BesideText",
    "Db",
    "Editor",
    "Fragment",
    "Here",
    "Link",
    "MarginLink",
    "Offset",
    "Pages",
    "Reader",
    "ReaderLayer",
    "ScratchTool",
    "ShownText",
    "SignedForm",
    "WordMark",
    "address",
    "after_review",
    "download",
    "freshness_of",
    "queue_page",
    "render",
    "see_other",
    "table_page",
]
