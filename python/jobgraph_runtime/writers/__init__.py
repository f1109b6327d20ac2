"""Targets. Each analyses, stages and commits, so that a failure costs no data."""
