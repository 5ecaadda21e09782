"""`collate`: word alignment of any number of witnesses."""
