"""A published notebook as a pipeline's step."""
