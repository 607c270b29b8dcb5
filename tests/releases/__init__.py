"""The two promises: programs written against a release keep working, and its data opens whole."""
