"""Describes mentions as arrays of hashed ids."""
