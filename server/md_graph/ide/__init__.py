"""Editor features over plain data. Nothing here knows the protocol."""
