"""One reader for each file format. All of them give a `document.Document` of passages.

`formats` finds a file's reader. Text files, tables, Word documents, CollateX's JSON and pages from
eScriptorium are all reduced to numbered lines, whose editorial signs `lines` then reads. TEI, OSIS
and Text-Fabric have markup of their own, and write straight to a `girsa.text.builder.WordBuilder`.
"""
