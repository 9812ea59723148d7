"""scikit-learn's own checks of an estimator, on each of ours."""

from sklearn.linear_model import LogisticRegression
from sklearn.utils.estimator_checks import parametrize_with_checks

from viewalign import Availability
from viewalign.models.base import Classifier
from viewalign.models.own import OwnEstimator
from viewalign.models.registry import METHODS

# The checks' cohorts have as few as ten subjects.
ESTIMATORS = {type(entry.estimator): entry.estimator.configured(min_view_size=2) for entry in METHODS.values()}


def cannot_meet(estimator):
    if estimator.transductive:
        return {"check_methods_subset_invariance": "A transductive score depends on who else is scored."}
    if isinstance(estimator, Availability):
        return {"check_classifiers_train": "It sees no values, so it cannot classify a cohort with no gaps."}
    return {}


@parametrize_with_checks(
    [*(each for each in ESTIMATORS.values() if isinstance(each, Classifier)), OwnEstimator(LogisticRegression())],
    expected_failed_checks=cannot_meet,
    xfail_strict=True,
)
def test_scikit_learns_check(estimator, check):
    check(estimator)
