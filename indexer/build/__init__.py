"""Builds: reading what changed, parsing it, embedding it and staging the outcome."""
