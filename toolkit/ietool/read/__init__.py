"""Reads tables and corpora."""
