"""Turns mention scores into the values of a row."""
