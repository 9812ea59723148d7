import numpy as np
import pytest

from support import as_cohort, incomplete_cohort, quick_study, study_frames
from viewalign.core.folds import Split, draw_folds
from viewalign.core.target import TwoClasses
from viewalign.evaluation.experiment import MethodExperiment
from viewalign.evaluation.permutation import permuted_metric, shuffled
from viewalign.evaluation.results import Shuffles
from viewalign.evaluation.summary import StatisticsJob
from viewalign.models.registry import METHODS


def shuffle(y, folds, **design):
    cohort = as_cohort(np.zeros((len(y), 12)), **design)
    return shuffled(TwoClasses(y), cohort, Split(folds, 2, [0]), 0).values


def test_a_shuffle_is_scored_on_its_own_labels_and_gives_chance():
    X, y = incomplete_cohort(120, shift=3)
    experiment = MethodExperiment(METHODS["zero"].estimator, as_cohort(X))
    aucs = [permuted_metric(experiment, TwoClasses(y), Split(draw_folds(y, 3, [0]), 2, [0]), n) for n in range(20)]
    assert len(set(aucs)) > 15 and abs(np.mean(aucs) - 0.5) < 0.05 and np.std(aucs) < 0.1


def test_a_site_keeps_its_share_of_cases():
    rng, site = np.random.default_rng(0), np.arange(120) % 6
    y = (rng.random(120) < (site + 1) / 7).astype(int)
    moved = shuffle(y, site // 2, groups=site)
    assert not np.array_equal(moved, y)
    np.testing.assert_array_equal(np.bincount(site, moved), np.bincount(site, y))


@pytest.mark.parametrize("unit", ["people", "groups"])
def test_whole_people_and_families_of_one_class_change_places(unit):
    family = np.arange(120) // 3
    moved = shuffle(family % 2, family // 10, **{unit: family})
    assert set(np.bincount(family, moved)) == {0, 3} and moved.sum() == 60
    assert 0.3 < np.mean(moved != family % 2) < 0.7


def test_people_within_a_site_stay_whole_and_in_their_site():
    person, site = np.arange(120) // 2, np.arange(120) // 40
    y = (person % 20 < 5 + 5 * site).astype(int)
    moved = shuffle(y, site, people=person, groups=site)
    assert set(np.bincount(person, moved)) == {0, 2} and not np.array_equal(moved, y)
    np.testing.assert_array_equal(np.bincount(site, moved), np.bincount(site, y))


def test_the_labels_stay_as_confounded_as_they_were():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    age = rng.normal(70 + 6 * y, 5)
    moved = shuffle(y, np.arange(400) % 5, confounders=age[:, None])
    assert np.mean(moved != y) > 0.25
    assert np.corrcoef(moved, age)[0, 1] == pytest.approx(np.corrcoef(y, age)[0, 1], abs=0.07)


def test_with_families_of_one_class_it_has_power():
    subjects, modalities = study_frames(90, shift=1.5)
    subjects["family"] = subjects.label + (subjects.groupby("label").cumcount() // 3).astype(str)
    evaluation = {"folds": 3, "repeats": 1, "inner_folds": 2, "group": "family", "permutations": 19}
    results = quick_study(subjects, modalities, methods=["zero"], grids={"zero": {"C": 1}}, evaluation=evaluation)
    assert results.findings.tasks[0].permutation.p == 0.05


def test_the_observed_value_is_that_of_the_repeat_that_was_shuffled(monkeypatch):
    settings = {"methods": ["zero"], "controls": False, "evaluation": {"folds": 3, "repeats": 3, "inner_folds": 2}}
    frames = study_frames(60, shift=0.5)
    first = quick_study(*frames, **settings).fold_metrics.query("repeat == 1").AUC.mean()
    run, planted = StatisticsJob.run, [Shuffles("AD_vs_NC", [first - 1e-6, first + 1e-6, np.nan])]
    monkeypatch.setattr(StatisticsJob, "run", lambda job, runs, _, *rest: run(job, runs, planted, *rest))
    test = quick_study(*frames, **settings).findings.tasks[0].permutation
    assert (test.p, test.shuffles) == (2 / 3, 2)
