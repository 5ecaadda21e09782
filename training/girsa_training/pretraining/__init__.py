"""MsBERT's recipe. `preparing` writes a folder from the database, and the loop needs that folder alone."""
