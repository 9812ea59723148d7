"""From a config's entry for a user's own estimator to that estimator, checked before any work."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.model_selection import ParameterGrid

from viewalign.config.methods import OwnMethod
from viewalign.core.errors import InputError, suggestion
from viewalign.models.own import OwnEstimator


def own_estimator(entry: OwnMethod, folder: Path, seed: int) -> OwnEstimator:
    """The `entry`'s estimator, whose module may lie in `folder`. A `random_state` left open gets `seed`."""
    given = _imported(entry.estimator, folder) if isinstance(entry.estimator, str) else entry.estimator
    is_instance = isinstance(given, BaseEstimator) and not isinstance(entry.estimator, str)
    if not is_instance and not (isinstance(given, type) and issubclass(given, BaseEstimator)):
        raise _not_an_estimator(entry.estimator)
    try:
        estimator = clone(given).set_params(**entry.params) if is_instance else clone(given(**entry.params))
    except (RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"params: {error}") from None
    if not is_classifier(estimator) and not is_regressor(estimator):
        raise InputError(f"{type(estimator).__name__} is not a classifier or a regressor.")
    parameters = estimator.get_params()
    unseeded = [name for name, value in parameters.items() if name.split("__")[-1] == "random_state" and value is None]
    estimator.set_params(**dict.fromkeys(unseeded, seed))
    for setting in entry.grid:
        if setting not in parameters:
            raise InputError(f"grid: unknown parameter {setting!r}. {suggestion(setting, parameters)}")
    for point in ParameterGrid(entry.grid):
        _check_settings(clone(estimator).set_params(**point))
    return OwnEstimator(estimator, scale=entry.scale)


def _imported(name: str, folder: Path) -> Any:
    module, _, attribute = name.rpartition(".")
    parts = module.split(".")
    # Importing runs a module, so those that cannot hold an estimator are refused unseen.
    if not all(part.isidentifier() for part in parts) or parts[0] in sys.stdlib_module_names or "__main__" in parts[1:]:
        raise _not_an_estimator(name)
    if str(folder) not in sys.path:
        sys.path.append(str(folder))  # last, so that no file of the study's can shadow a library
    try:
        names = import_module(module)
    except Exception as error:
        raise InputError(f"cannot import {module!r}: {type(error).__name__}: {error}") from None
    if not hasattr(names, attribute):
        raise InputError(f"{module} has no {attribute!r}. {suggestion(attribute, dir(names))}")
    return getattr(names, attribute)


def _not_an_estimator(given: object) -> InputError:
    return InputError(
        f"{given!r} is not a scikit-learn estimator class. Name a subclass of BaseEstimator with its module, such as "
        "sklearn.svm.SVC."
    )


def _check_settings(estimator: Any) -> None:
    gives_a_score = hasattr(estimator, "decision_function") or hasattr(estimator, "predict_proba")
    if is_classifier(estimator) and not gives_a_score:
        raise InputError(f"{type(estimator).__name__} gives no score: it needs decision_function or predict_proba.")
    if hasattr(estimator, "_parameter_constraints"):  # scikit-learn would otherwise check them only when fitting
        try:
            estimator._validate_params()
        except ValueError as error:
            raise InputError(str(error)) from None
