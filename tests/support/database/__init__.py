"""A Django app that makes the test database quick to reset and to fill."""
