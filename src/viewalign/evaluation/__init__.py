"""The one cross-validation loop, and every statistic that the product reports."""
