"""Compares md-graph with what real site generators publish."""
