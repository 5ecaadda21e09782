"""Brings files into the database, and fetches public ones.

Begin at `entries`, which runs an import with one transaction for each witness. It hands each file
to `sources`, which reads it, finds its witness (`witnesses`) and the file that it is a version of
(`versions`), and has its passages stored.
"""
