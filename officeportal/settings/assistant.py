"""The model, the MCP connections and the API."""
