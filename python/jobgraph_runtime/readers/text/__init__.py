"""Files of text: their encodings, and the types of their values."""
