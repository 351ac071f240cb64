"""The bundled domains, the standard modules and the sample data."""
