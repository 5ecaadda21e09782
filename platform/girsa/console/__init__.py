"""The web console: pages rendered on the server, and a JSON API."""
