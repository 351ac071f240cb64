"""Value types: how values are found, compared and printed."""
