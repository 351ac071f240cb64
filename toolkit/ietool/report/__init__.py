"""Writes results and explains them."""
