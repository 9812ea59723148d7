"""R-GEP (Hwang et al. 2015): subjects embedded by a primary input, a secondary input and partial extra data."""
