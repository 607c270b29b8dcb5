"""A handler turns one intent into tool calls, and their results into a reply."""
