"""JSON lines, or one array or object to a file."""
