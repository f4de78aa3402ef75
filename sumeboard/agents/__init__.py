"""The MCP server. Its SDK is slow to import, so the views and the command load it only when an agent calls."""
