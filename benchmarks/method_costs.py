"""Each method's CPU time and memory for one training set and its whole default grid, against the cohort's size.

python benchmarks/method_costs.py [METHOD ...]

Beside each figure is what `orchestration/efforts.py` expects, in brackets. A size is skipped once a smaller
one has taken too long.
"""

import multiprocessing
import resource
import sys
import time
import warnings

import numpy as np
from threadpoolctl import threadpool_limits

from viewalign.core.cohort import Cohort
from viewalign.core.target import Numeric, TimeToEvent, TwoClasses
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.models.base import HypergraphMethod, Trial
from viewalign.models.registry import METHODS
from viewalign.orchestration.efforts import EFFORTS
from viewalign.orchestration.estimate import ON_HYPERGRAPHS

SERIES = [[(400, 200), (1600, 200), (6400, 200), (25600, 200), (102400, 200)], [(400, 20), (400, 1600), (400, 12800)]]
LONG_ENOUGH = 8  # seconds


def simulated(subjects, features):
    """Correlated features in three modalities, of which half the subjects lack each of two; and a risk."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(subjects, 10)) @ rng.normal(0, 0.3, (10, features)) + rng.normal(size=(subjects, features))
    risk = X[:, :10].sum(axis=1) / 3 + rng.normal(size=subjects)
    X[rng.random(X.shape) < 0.01] = np.nan
    parts = np.split(X, [features * 5 // 10, features * 9 // 10], axis=1)
    for part in parts[1:]:
        part[rng.random(subjects) < 0.5] = np.nan
    return Cohort(np.arange(subjects).astype(str), dict(zip("ABC", parts, strict=True))), risk


def measure(name, subjects, features):
    entry, (cohort, risk) = METHODS[name], simulated(subjects, features)
    targets = [TwoClasses((risk > 0).astype(int)), Numeric(risk), TimeToEvent(np.exp(-risk), event=risk > -0.5)]
    target, method = next(filter(entry.can_serve, targets)), entry.estimator
    before, start, graphs = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time(), {}
    if isinstance(method, HypergraphMethod):
        for view, rows in method.hypergraph_views(cohort.has).items():
            graphs[view] = method.hypergraph_builder().build(
                np.hstack([cohort.modalities[each][rows] for each in view])
            )
    built, experiment = time.process_time(), MethodExperiment(method, cohort, entry.default_grid(3), graphs)
    rows = np.flatnonzero(experiment.covered)
    training, scored = rows[len(rows) // 10 :], rows[: len(rows) // 10]
    experiment.run([Trial(training, target.rows(training), scored, experiment.points)])
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    return time.process_time() - built, built - start, grown


def in_a_fork(*arguments):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(measure, arguments)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for name in sys.argv[1:] or [name for name in METHODS if name not in ("covariates", "site")]:
        METHODS[name].estimator  # noqa: B018 (loads its libraries, whose threads are limited next)
        with threadpool_limits(1):
            measure(name, 200, 20)
            for series in SERIES:
                for subjects, features in series:
                    if METHODS[name].exceeded_limit(subjects, features):
                        break
                    seconds, for_hypergraphs, mb = in_a_fork(name, subjects, features)
                    width = min(features, subjects) if name in ON_HYPERGRAPHS else features
                    print(
                        f"{name:15}{subjects:7} x {features:5}  {seconds:6.2f} s "
                        f"({EFFORTS[name].seconds_for(subjects, width):6.2f})  {mb:5.0f} MB "
                        f"({EFFORTS[name].mb_for(subjects, features):5.0f})  hypergraphs {for_hypergraphs:5.2f} s",
                        flush=True,
                    )
                    if seconds + for_hypergraphs > LONG_ENOUGH:
                        break
