"""The tool that excuses days."""
