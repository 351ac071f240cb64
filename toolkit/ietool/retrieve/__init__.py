"""Indexes the corpus and finds each event's documents."""
