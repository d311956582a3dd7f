"""The sample catalogue that `discovery demo` serves."""
