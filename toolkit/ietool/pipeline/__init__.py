"""Joins the stages into whole jobs, and redoes only what is stale."""
