"""Group services, or anything else given as rows of numbers."""
