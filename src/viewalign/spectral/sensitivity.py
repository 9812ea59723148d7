"""A classifier's weights, carried back from an embedding to the primary input's features."""

import numpy as np
from sklearn.linear_model import RidgeCV

from viewalign.core.target import Target
from viewalign.preprocessing.scaling import Scaling
from viewalign.spectral.readout import fit_ridge


def feature_weights(
    X: np.ndarray, V: np.ndarray, target: Target, penalty: int, unwanted: np.ndarray | None = None
) -> np.ndarray:
    """The weights on z-scored X that best reproduce the scores of the classifier fitted on V.

    `penalty` is that classifier's, as a position in PENALTIES. An embedding that draws on other inputs
    is no linear function of X, so this is a ridge regression.
    """
    slopes, _ = fit_ridge(V[None], target, unwanted)
    scaled = Scaling.fit(X).filled(X)
    return RidgeCV(X.shape[1] * np.logspace(-3, 2, 11)).fit(scaled, V @ slopes[0, :, penalty]).coef_
