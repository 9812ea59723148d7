"""How much each feature moves a fitted model's scores."""

import numpy as np

from viewalign.models.plus.model import PlusModel

MOST_ROWS = 500


def feature_weights(model: PlusModel, X: np.ndarray) -> np.ndarray:
    """Features x the link's columns: the slope of each feature's contributions on its scaled values, in the rows `X`.

    So every term counts, and not only the linear ones. Each of several classes is set against the mean of all.
    """
    X = X[:: -(-len(X) // MOST_ROWS)]
    scaled, width = model.ranks.apply(X), model.mixing.shape[1]
    contrasts = np.eye(width) - 1 / width if width > 1 else np.ones((1, 1))
    products = [np.sum(model.contributions(X, np.tile(each, (len(X), 1))) * scaled, axis=0) for each in contrasts]
    return np.column_stack(products) / np.maximum(np.sum(scaled**2, axis=0), 1e-12)[:, None]
