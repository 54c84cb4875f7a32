"""The layouts that are recognised by their header. Every module here is loaded automatically: see `Layout`."""
