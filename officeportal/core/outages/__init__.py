"""What the portal does while its disk is full, or its database or Redis does not answer."""
