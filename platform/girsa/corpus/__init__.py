"""What can be done to stored texts: importing, editing, selecting, loading and indexing them.

The modules at this level read the corpus, and tell result sets when it has changed. `importing`
and `editing` change it, and both write through `storing`.
"""
