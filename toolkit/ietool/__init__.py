"""Turn text into a table of events."""
