"""Drafts a spec from a table and a corpus."""
