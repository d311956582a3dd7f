"""Understanding a query, ranking operations and presenting the results."""
