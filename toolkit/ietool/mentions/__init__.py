"""The table of candidate mentions that every model scores."""
