"""What a scholar changes by hand: a passage's text, a record, the list of witnesses."""
