"""One table of tools over a tab, for another agent, who is the reader: from a shell, and by MCP."""
