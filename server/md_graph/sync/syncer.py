"""Import `Storage` from `md_graph.workspace`."""

from md_graph.sync.project_index import Storage as Storage
