"""The only code that writes users' files: a set of edits and a move, applied whole or not at all."""
