"""The SQLite database: schema, connections, reads, writes and full-text queries."""
