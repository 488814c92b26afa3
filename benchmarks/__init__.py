"""Measurements beside other tools, in one run. `docs/performance.md` says how to run them."""
