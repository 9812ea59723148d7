"""What every layer shares: cohorts, targets, folds, errors and files."""
