"""Interfaces judged from their descriptions. `inspector.Inspector` holds the operations."""
