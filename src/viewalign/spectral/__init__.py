"""R-GEP (Hwang et al. 2015): subjects embedded by a primary view, a secondary view and partial extra data."""
