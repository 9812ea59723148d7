"""The route for raw scans, which registers them itself."""
