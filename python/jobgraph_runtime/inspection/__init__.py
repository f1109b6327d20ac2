"""What previews, diffs and job tests run in place of reading and writing for real."""
