"""The built-in analyzers. Each is an ordinary plugin."""
