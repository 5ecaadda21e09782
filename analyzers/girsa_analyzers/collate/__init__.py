"""`collate`: word alignment of any number of witnesses.

Each witness becomes a row of tokens (`rows`), and `table` adds the rows to a table one by one. A
row finds its place by anchors (`anchoring`, `chaining`), is aligned word by word around them
(`placing`, `filling`), and joins the table (`merging`). Then `overruling` applies scholars'
corrections, and `pairing` reads any two rows of the table as pairs of words.
"""
