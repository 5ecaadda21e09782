"""PostgreSQL: the local server, the schema, bulk rows and the read-only login."""
