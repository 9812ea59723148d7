"""From a config and its inputs to all that must be computed."""
