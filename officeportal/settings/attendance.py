"""Clocking in."""
