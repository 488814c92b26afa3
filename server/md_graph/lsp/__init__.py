"""The language server: pygls wiring, buffers, positions and URIs."""
