"""From a view's features to its hypergraph. Nothing here sees a label."""
