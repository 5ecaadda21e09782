"""The named numbers by which the networks rank candidates. See docs/restore-training.md."""
