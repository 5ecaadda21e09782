"""Pretraining by MsBERT's recipe.

`preparing` writes a folder from the database, and `loop` trains from that folder alone.
"""
