"""Tools for rooms."""
