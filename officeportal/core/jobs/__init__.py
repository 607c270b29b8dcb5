"""Work that is done after its cause, or on a schedule. A job runs at least once, so it must be safe to run again."""
