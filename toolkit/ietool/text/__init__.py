"""Tokens, sentences, word classes and parses, as arrays."""
