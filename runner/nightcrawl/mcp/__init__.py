"""The MCP server. A tool parses, calls one function of api/, and fits the reply to an agent's context."""
