"""Tools for attendance."""
