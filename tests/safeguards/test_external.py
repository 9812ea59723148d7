"""A second cohort."""

import numpy as np
import pandas as pd
import pytest

from support import quick_study, study_frames
from viewalign import InputError

SUBJECTS, MODALITIES = study_frames(150, shift=1.2)
MRI = MODALITIES["MRI"].round(4)


def second_cohort(n=150, **cohort):
    subjects, modalities = study_frames(n, seed=1, **{"shift": 1.2} | cohort)
    return subjects.rename(index="X{}".format), modalities["MRI"].rename(index="X{}".format).round(4)


def validated(subjects, mri, main=SUBJECTS):
    return quick_study(main, {"MRI": MRI}, external={"subjects": subjects, "modalities": {"MRI": mri}})


def warned(results, words):
    return any(words in text for text in results.warnings)


def test_it_stands_beside_the_answer_and_a_sound_one_gets_no_warning():
    results = validated(*second_cohort())
    assert "In the external cohort, the final vahl_plus model's AUC was 0." in repr(results) and not warned(
        results, "external"
    )
    assert results.findings.answer.numbers.set_index("metric")["mean"]["external AUC"] > 0.85


def test_a_worse_one_is_warned_of():
    assert warned(
        validated(*second_cohort(shift=0.4)), "does worse in the external cohort than in cross-validation: AUC"
    )


def test_a_shifted_one_is_called_miscalibrated_though_it_ranks_as_well():
    subjects, mri = second_cohort()
    results = validated(subjects, mri + 0.6)
    assert warned(results, "miscalibrated in the external cohort") and not warned(results, "AUC 0.")


def test_a_training_subject_is_found_by_a_few_identical_values():
    subjects, mri = second_cohort()
    mri.iloc[3] = MRI.iloc[8]
    with pytest.raises(InputError, match="'XP003' has the very values of 'P008'"):
        validated(subjects, mri)


def test_a_training_subject_is_found_by_the_person_column():
    subjects, mri = second_cohort()
    with pytest.raises(InputError, match="'1149' are in both cohorts"):
        validated(subjects.assign(RID=np.arange(1149, 1299)), mri, SUBJECTS.assign(RID=np.arange(1000, 1150)))


def test_later_visits_of_training_subjects_are_warned_of():
    later = MRI + np.random.default_rng(0).normal(0, 0.1, MRI.shape)
    results = validated(SUBJECTS.rename(index="X{}".format), later.rename(index="X{}".format))
    assert warned(results, "external subjects look like repeats of training subjects")


def test_a_predictive_value_from_two_calls_has_a_wide_interval():
    subjects, mri = second_cohort(60)
    cases = subjects.index[subjects.label == "AD"][:2]
    metrics = validated(subjects, 0.1 * mri - 1 + 3 * mri.index.isin(cases)[:, None]).findings.external[0].metrics
    assert metrics.set_index("metric").loc["PPV"].tolist() == pytest.approx([1, 0.342, 1], abs=1e-3)


def test_its_intervals_are_of_people():
    subjects, mri = second_cohort(40)
    thrice = [pd.concat(table.rename(index=f"{{}}_{copy}".format) for copy in range(3)) for table in (subjects, mri)]
    once, repeated = (validated(*tables).findings.external[0] for tables in ((subjects, mri), thrice))
    assert repeated.counts == once.counts
    pd.testing.assert_frame_equal(repeated.metrics, once.metrics)
