"""Measures of how well the product works, and the reports that show them."""
