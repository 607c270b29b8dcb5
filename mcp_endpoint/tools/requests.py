"""Tools for requests."""
