"""`python -m md_graph`."""

from md_graph.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
