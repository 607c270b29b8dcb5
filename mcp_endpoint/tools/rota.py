"""Tools for the rota."""
