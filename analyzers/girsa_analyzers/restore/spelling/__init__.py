"""How words are spelled: by a scribe's habits, by a copyist's changes, and letter by letter."""
