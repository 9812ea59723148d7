"""The config file: its keys and defaults, and how it is read."""
