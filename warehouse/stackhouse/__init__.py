"""The warehouse around the models: settings, file readers, publishing and the command line."""

__version__ = "0.2.0"
