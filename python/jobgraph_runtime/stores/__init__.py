"""What readers and writers share about each kind of storage."""
