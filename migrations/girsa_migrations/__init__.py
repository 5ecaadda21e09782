"""Alembic migrations. Views and functions are in sql/."""
