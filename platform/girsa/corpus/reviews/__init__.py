"""Scholars' decisions, and how they hold on to their words."""
