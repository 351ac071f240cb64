"""Distant supervision: labels mentions by matching them with the table."""
