"""Models of format 1: how their files are read, and how their parts score. Nothing here is fitted."""
