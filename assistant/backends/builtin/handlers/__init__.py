"""A handler turns one frame's slots into tool calls, and their results into a reply."""
