"""Scores each mention for each slot."""
