"""The MCP bridge: four read-only tools that answer in prose. Internal to md-graph."""
