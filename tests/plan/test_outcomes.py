"""Outcomes as users write them, and the faults that are named before any work."""

import numpy as np
import pytest

from support import TASKS, as_frames, graded_cohort
from viewalign import InputError
from viewalign.plan.in_memory import plan_in_memory
from viewalign.plan.overview import describe

SUBJECTS, MODALITIES = as_frames(*graded_cohort(90))
SUBJECTS = SUBJECTS.assign(age=np.random.default_rng(5).normal(70, 5, 90))
TIME, TARGET = TASKS["time_to_event"], TASKS["numeric"]


def plan(task, subjects=SUBJECTS, features=None, **settings):
    modalities = MODALITIES | {"MRI": MODALITIES["MRI"].assign(**features or {})}
    return plan_in_memory({"subjects": subjects, "modalities": modalities, "tasks": {"t": task}} | settings)


def with_cell(column, value):
    changed = SUBJECTS.astype({column: object})
    changed.loc["P003", column] = value
    return {"subjects": changed}


@pytest.mark.parametrize(
    ("task", "changes", "message"),
    [
        (TIME, with_cell("years", -2), "the time -2 is negative"),
        (TIME, with_cell("years", "two"), "'two'"),
        (TIME, with_cell("dementia", "dead"), "'dead' is not yes or no"),
        (TIME, with_cell("dementia", 2), "'2' is not yes or no"),
        (TIME, {"subjects": SUBJECTS.assign(dementia="no")}, "0 subjects with the event"),
        (TIME | {"horizons": [24]}, {}, "horizon 24 is beyond the follow-up"),
        (TIME | {"horizons": [0.0001]}, {}, "is too early"),
        (TIME | {"horizons": [0]}, {}, "horizons"),
        (TIME | {"event": "years"}, {}, "two columns"),
        ({"time": "years"}, {}, "event"),
        (TIME, {"features": {"followed": SUBJECTS.years * 12}}, "'years' is also an input, as 'followed'"),
        (TIME, {"features": {"ill": (SUBJECTS.dementia == "no") * 1}}, "'dementia' is also an input, as 'ill'"),
        (TARGET, with_cell("memory", -4), "-4 lies far .* `missing:`"),
        (TIME, with_cell("years", 999), "999 lies far"),
        (TARGET, with_cell("memory", ">30"), "is a limit"),
        (TARGET, {"features": {"Memory": SUBJECTS.age}}, "'memory' is also an input"),
        (TARGET, {"features": {"errors": np.exp(-SUBJECTS.memory / 9)}}, "as 'errors' of MRI"),
        (TARGET, {"regress_out": ["memory"]}, "under regress_out"),
        (TARGET, {"subjects": SUBJECTS.assign(age=SUBJECTS.memory + 50), "regress_out": ["age"]}, "told apart"),
        (TARGET, {"subjects": SUBJECTS.assign(memory=30)}, "have one outcome"),
        (TARGET | {"classes": ["AD", "NC"]}, {}, "a task has either"),
        (TARGET | {"among": ["DLB"]}, {}, "which nobody has"),
        (TARGET, {"methods": ["vahl", "vahl_plus"]}, "the primary method, vahl, cannot predict a measurement"),
        ({"classes": ["NC", "AD", "FTD"]}, with_cell("label", "FTD"), "1 subjects in the class 'FTD', too few"),
        ({"classes": {"ill": ["AD", "MCI"], "mild": ["MCI"]}}, {}, "'MCI' as both"),
        ({"classes": {"group": ["AD"], "NC": ["NC"]}}, {}, "is a heading in the report"),
        (TASKS["classes"], {"covariates": ["label"]}, "the diagnosis cannot also be a covariate"),
        (TARGET, {"baseline": ["age", "MIR"]}, "neither a modality nor a column.*MRI"),
        (TARGET, {"baseline": ["MRI", "PET", "CSF"]}, "nothing to add"),
    ],
)
def test_a_fault_is_named(task, changes, message):
    with pytest.raises(InputError, match=message):
        plan(task, **changes)


@pytest.mark.parametrize("words", [(1, 0), (1.0, 0.0), (True, False), ("Yes", "NO"), ("y", "n")])
def test_an_event_may_be_spelt_in_the_usual_ways(words):
    had = (SUBJECTS.dementia == "yes").to_numpy()
    found = plan(TIME, SUBJECTS.assign(dementia=np.where(had, *words))).tasks["t"].sample.target
    np.testing.assert_array_equal(found.event, had)


def test_those_with_no_outcome_are_counted_and_no_label_is_needed():
    found = plan(TIME, with_cell("years", None)["subjects"].drop(columns="label"))
    assert found.tasks["t"].sample.left_out == {"no follow-up": 1} and "risks by 1, 2" in describe(found)


def test_a_code_for_unknown_is_left_out_once_it_is_listed_and_a_true_minus_one_stays():
    listed = plan(TARGET, {"table": with_cell("memory", -4)["subjects"], "missing": [-4]})
    assert listed.tasks["t"].sample.left_out == {"no memory": 1}
    changes = plan(TARGET, SUBJECTS.assign(memory=np.resize([-4, -1, 0, 1, 2, -2], 90)))
    assert len(changes.tasks["t"].sample.target) == 90


def test_the_default_horizon_is_the_median_time_of_the_events():
    (horizon,) = plan({"time": "years", "event": "dementia"}).tasks["t"].sample.target.horizons
    assert horizon == pytest.approx(SUBJECTS.years[SUBJECTS.dementia == "yes"].median(), rel=0.05)


def test_each_method_runs_where_it_can_and_the_rest_is_said():
    found = plan(None, tasks=TASKS)
    assert {name: method.tasks for name, method in found.methods.items()} == {
        "vahl_plus": list(TASKS),
        "vahl": ["two_classes", "classes"],
        "logistic": ["two_classes", "classes"],
        "ridge": ["numeric"],
        "cox": ["time_to_event"],
        "availability": list(TASKS),
    }
    assert "numeric: vahl is left out, as it cannot predict a measurement." in map(str, found.notes)
    assert list(plan(TASKS["two_classes"]).methods) == ["vahl_plus", "vahl", "logistic", "availability"]


def test_a_covariate_that_is_the_target_reaches_neither_the_control_nor_the_refits():
    found = plan(TARGET, covariates=["age", "Memory"], subgroups=["label"])
    assert found.controls["covariates"]["t"].names.tolist() == ["age"]
    assert found.refits["t"].cohort.X.shape[1] == 1
    assert any("'memory' is its outcome" in note.text for note in found.notes)
