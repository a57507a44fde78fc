"""The bundled methods, and those that users bring."""
