"""Pages, JSON API and SOAP service."""
