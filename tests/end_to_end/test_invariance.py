"""From the files to the scores: what should not matter, does not. The changes are drawn at random, by seed."""

import numpy as np
import pandas as pd
import pytest

from support import edit_config, write_study
from viewalign.orchestration.config_file import make_plan
from viewalign.plan.work import list_work

METHODS = ["vahl_plus", "vahl", "logistic", "boosting"]
FILES = ("subjects.csv", "mri.csv", "csf.csv")


def awkward_study(folder):
    """With a discrete column and gaps, so that there are ties to break."""
    config = write_study(folder, methods=METHODS, controls=False)
    edit_config(
        config,
        grids={"vahl": {"mu": 1, "lam": [1, 100]}, "logistic": {"C": 1}, "boosting": {"max_depth": 2, "max_iter": 10}},
    )
    edit_table(folder / "mri.csv", lambda table: table.assign(x0=table.x0.round(), x1=table.x1.mask(table.x2 > 1.5)))
    edit_table(folder / "csf.csv", lambda table: table.round())
    return config


def edit_table(path, change):
    change(pd.read_csv(path)).to_csv(path, index=False)


def scores(config):
    plan = make_plan(config)
    features, found = plan.cohort.features, {}
    for method in list_work(plan).methods:
        run = method.repeats[0].run(features, [job.run(features) for job in method.hypergraphs])
        found[run.method] = np.concatenate([fold.prediction.scores for fold in run.folds])
    return pd.DataFrame(found)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return scores(awkward_study(tmp_path_factory.mktemp("plain")))


def shuffle(config, rng):
    for name in FILES:
        edit_table(
            config.parent / name,
            lambda table: table.sample(frac=1, random_state=rng).sample(frac=1, axis=1, random_state=rng),
        )


def change_units(config, rng):
    def converted(column):
        return column * 10 ** rng.uniform(-3, 3) + rng.normal() if column.dtype == float else column

    for name in FILES[1:]:
        edit_table(config.parent / name, lambda table: table.apply(converted))


def rename_modalities(config, rng):
    names = ["".join(rng.choice(list("abXY 0_é"), 6)) for _ in range(2)]
    edit_config(config, modalities={name: {"table": file} for name, file in zip(names, FILES[1:], strict=True)})


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("change", [shuffle, change_units, rename_modalities])
def test_the_scores_stay(tmp_path, expected, change, seed):
    config = awkward_study(tmp_path)
    change(config, np.random.default_rng(seed))
    pd.testing.assert_frame_equal(scores(config), expected, atol=1e-6)
