"""Builds a table of events and a corpus from Wikipedia articles with an infobox."""
