"""What belongs to a project: its root, configuration, publishers and files."""
