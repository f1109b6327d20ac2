"""Incremental sources, and the state that tells what each destination has of them."""
