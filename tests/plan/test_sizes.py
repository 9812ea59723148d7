"""Each method's limits, the protocol of a large task, and what a study is expected to cost."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold

from support import edit_config, study_frames
from viewalign.core.errors import InputError
from viewalign.core.folds import draw_folds
from viewalign.models.registry import METHODS
from viewalign.orchestration import costs
from viewalign.orchestration.config_file import make_plan
from viewalign.orchestration.efforts import EFFORTS
from viewalign.orchestration.estimate import Costs, estimate_text
from viewalign.plan.in_memory import plan_in_memory
from viewalign.plan.outline import outline

TASKS = {"AD_vs_NC": {"positive": ["AD"], "negative": ["NC"]}}


def planned(subjects, modalities, **settings):
    return plan_in_memory({"subjects": subjects, "modalities": modalities, "tasks": TASKS} | settings)


@pytest.fixture(scope="module")
def large():
    subjects, modalities = study_frames(10_001)
    subjects["rare"] = np.where(np.arange(10_001) < 200, np.arange(10_001), np.nan)
    return subjects, {"MRI": modalities["MRI"].iloc[:, :2]}


def test_a_large_task_runs_the_default_methods_that_can_once_and_a_small_one_beside_it_loses_nothing(large):
    plan = planned(*large, tasks=TASKS | {"small": {"target": "rare"}})
    assert [name for name, method in plan.methods.items() if "AD_vs_NC" in method.tasks] == [
        "vahl_plus",
        "logistic",
        "availability",
    ]
    assert any(note.text.startswith("vahl is left out") and "10,000 subjects" in note.text for note in plan.notes)
    assert outline(plan).settings["evaluation"]["repeats"] == {"AD_vs_NC": 1, "small": 5}


def test_a_method_that_is_asked_for_past_its_limit_is_refused_with_those_that_would_serve(large):
    with pytest.raises(
        InputError, match=r"vahl: .*10,001 subjects.*limit is 10,000.*serve: vahl_plus, .*logistic"
    ) as no:
        planned(*large, methods=["vahl_plus", "vahl"])
    assert "knn" not in str(no.value) and "ridge" not in str(no.value)


def test_a_limit_on_features_is_one_methods_own():
    subjects, _ = study_frames(24)
    wide = {"proteome": pd.DataFrame(np.random.default_rng(0).normal(size=(24, 5001)), subjects.index).add_prefix("p")}
    with pytest.raises(InputError, match=r"em: .*limit is 5,000 features.*serve: vahl_plus, vahl,"):
        planned(subjects, wide, methods=["em"], evaluation={"folds": 2, "inner_folds": 2})


@pytest.mark.parametrize("name", METHODS)
def test_every_method_has_an_effort_and_is_described_as_its_class_is(name):
    assert name in EFFORTS and METHODS[name].complete_cases_only == METHODS[name].estimator.complete_cases_only


def test_the_estimate_follows_the_protocol(study):
    def seconds(**evaluation):
        edit_config(study, evaluation={"folds": 3, "repeats": 1, "inner_folds": 2} | evaluation)
        jobs = Costs(make_plan(study), costs.Cost(0, 0)).every_job()
        return sum(count * cost.seconds for name, cost, count in jobs if name in ("vahl", "permutations"))

    once = seconds()
    assert [seconds(repeats=4), seconds(folds=6), seconds(permutations=9)] == pytest.approx(
        [4 * once, 2 * once, 10 * once]
    )
    edit_config(study, evaluation={"permutations": 100_000})
    assert " hours on one core (permutations 100%)" in estimate_text(make_plan(study))


@pytest.mark.parametrize("n_folds", [2, 7])
def test_folds_are_those_that_scikit_learn_draws(n_folds):
    strata = np.random.default_rng(0).choice([5, 1, 3], 101, p=[0.2, 0.5, 0.3])
    state = int(np.random.SeedSequence([4, 2]).generate_state(1)[0])
    folds = draw_folds(strata, n_folds, [4, 2])
    for number, (_, held_out) in enumerate(
        StratifiedKFold(n_folds, shuffle=True, random_state=state).split(strata, strata)
    ):
        np.testing.assert_array_equal(np.flatnonzero(folds == number + 1), held_out)
