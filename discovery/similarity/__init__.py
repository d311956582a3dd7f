"""How far apart services are, by their vectors or by their words."""
