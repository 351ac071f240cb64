"""The cache, the workers and safe writing."""
