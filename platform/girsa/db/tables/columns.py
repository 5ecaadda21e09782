"""The metadata that all tables share, and the kinds of column that many of them have."""

from typing import Any

from sqlalchemy import Column, DateTime, ForeignKey, Identity, Integer, MetaData, Text, func

metadata = MetaData(
    schema="store",
    # These are PostgreSQL's own names, so migrations in plain SQL need not give any.
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    },
)


def identity(kind: Any = Integer) -> Column[int]:
    """The primary key `id`, which counts up."""
    return Column("id", kind, Identity(), primary_key=True)


def required(name: str, kind: Any = Text, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def optional(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind)


def belongs_to(table: str, name: str | None = None, **options: Any) -> Column[int]:
    """The id of a row of another table, with which this row is deleted."""
    key = ForeignKey(f"store.{table}.id", ondelete="CASCADE")
    return Column(name or f"{table}_id", Integer, key, nullable=False, **options)


def moment(name: str = "created_at") -> Column[Any]:
    """When the row was made."""
    return required(name, DateTime(timezone=True), server_default=func.now())
