"""Training of models from the database."""
