"""The study's report: one offline page, with nothing about any single subject."""
