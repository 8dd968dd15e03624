"""One character as an MCP server.

`playable` is quick to import. The rest imports the MCP library, which takes seconds.
"""
