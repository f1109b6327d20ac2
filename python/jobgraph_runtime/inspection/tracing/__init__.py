"""Follows some rows through a job. They carry a mark, in a column that no node's own SQL is let see."""
