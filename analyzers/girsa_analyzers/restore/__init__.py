"""`restore`: ranked candidates for a lost or partly lost word."""

from girsa_analyzers.restore.analyzer import Restore

__all__ = ["Restore"]
