"""Service descriptions in, index out."""
