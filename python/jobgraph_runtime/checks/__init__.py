"""Data-quality rules, and the checks that decide a run by them."""
