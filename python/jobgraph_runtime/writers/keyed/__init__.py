"""Loads that pair rows by key: merges and histories."""
