"""From scans to regional features. Only the `native` package needs ANTs and a skull stripper."""
