"""Pretrains encoders and tokenizers from the database, and looks after stored models."""
