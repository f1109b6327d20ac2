"""The processes that the runner starts: the warm session, and what surrounds spark-submit. Scripts use none of it."""
