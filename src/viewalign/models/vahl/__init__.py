"""The published method: hypergraphs from sparse codes, and view-aligned classification on them."""
