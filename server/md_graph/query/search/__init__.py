"""Search: a query becomes terms, FTS5 proposes candidates, and their text decides the order."""
