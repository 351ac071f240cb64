"""Finds events without a list: picks out their reports, groups them and names the groups."""
