"""Measurements from the files that users have."""
