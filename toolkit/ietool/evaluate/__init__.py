"""Scores filled rows against known ones."""
