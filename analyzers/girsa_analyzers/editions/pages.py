"""The console's links to the export of a witness."""

from girsa.console.kit import Link, Pages

PAGES = Pages(
    menu=[Link("Export", "/export/transcription")],
    witness_tabs=[Link("Export", "/export/transcription?work={work}&witness={siglum}")],
)
