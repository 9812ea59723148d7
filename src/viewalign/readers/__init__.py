"""From the user's tables, scans and downloads to subjects and features."""
