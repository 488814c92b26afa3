"""Keeping the index equal to the disk and the editors' drafts."""
