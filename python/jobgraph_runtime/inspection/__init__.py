"""What previews, diffs, traces and job tests run in place of reading and writing for real."""
