"""A run: its description, its parts, and the order in which it analyses, checks, stages and commits."""
