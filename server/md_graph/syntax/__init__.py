"""Text to blocks, links and anchors, with exact spans."""
