"""A final model, and its file."""

import json
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from support import quick_study, study_frames
from viewalign import InputError, VAHLPlus, load_model
from viewalign.core.cohort import Cohort
from viewalign.core.target import TwoClasses
from viewalign.models.plus import candidates, centres
from viewalign.prediction import norms
from viewalign.prediction.parts import PARTS


@pytest.fixture(scope="module")
def frames():
    subjects, modalities = study_frames(90)
    age = pd.Series(np.random.default_rng(0).normal(70, 5, 90), subjects.index)
    aged = {name: table.add(age[table.index], axis=0) for name, table in modalities.items()}
    return subjects.assign(age=age, family=np.arange(90) // 3), aged


@pytest.fixture(scope="module")
def model(frames):
    evaluation = {"folds": 3, "repeats": 1, "inner_folds": 2, "group": "family"}
    return quick_study(*frames, regress_out=["age"], seed=5, evaluation=evaluation).models["AD_vs_NC"]


def test_it_is_fitted_on_everyones_adjusted_features_with_the_studys_groups(frames, model):
    subjects, modalities = frames
    adjusted = []
    for table in modalities.values():
        slopes = LinearRegression().fit(subjects.loc[table.index, ["age"]], table).coef_.T
        adjusted.append(table - (subjects.age[table.index] - subjects.age.mean()).to_numpy()[:, None] * slopes)
    X = pd.concat(adjusted, axis=1).to_numpy()
    design = Cohort(
        subjects.index,
        {"MRI": X[:, :6], "CSF": X[:, 6:]},
        confounders=subjects[["age"]].to_numpy(),
        groups=subjects.family.to_numpy(str),
    )
    target = TwoClasses((subjects.label == "AD").to_numpy(int))
    expected = VAHLPlus().train(X, target, design).prediction(X)
    scored = model.predict(modalities, subjects)
    np.testing.assert_allclose(scored.score, expected.scores, atol=1e-5)
    np.testing.assert_allclose(scored.probability, expected.probability, atol=1e-5)
    assert scored["class"].tolist() == np.where(expected.scores > 0, "AD", "NC").tolist()


def test_one_who_has_no_values_gets_no_score_and_no_class(frames, model):
    subjects, modalities = frames
    scored = model.predict({"CSF": modalities["CSF"].reindex(subjects.index)}, subjects).set_index("subject_id")
    lacking = scored.drop(modalities["CSF"].index)
    assert len(lacking) and lacking[["score", "probability", "class"]].isna().all(axis=None)
    assert scored.score.count() == len(modalities["CSF"])


def test_it_asks_for_the_confounders(frames, model):
    with pytest.raises(InputError, match="needs 'age' for each subject"):
        model.predict(frames[1])


def test_its_file_gives_the_same_scores_whatever_the_librarys_constants_become(frames, model, tmp_path, monkeypatch):
    subjects, modalities = frames
    new = {"MRI": modalities["MRI"] * np.linspace(1, 3, 90)[:, None], "CSF": modalities["CSF"]}
    model.save(tmp_path / "model.npz")
    expected = model.predict(new, subjects)
    monkeypatch.setattr(candidates, "RATES", {})
    monkeypatch.setattr(centres, "MOST_LANDMARKS", 7)
    monkeypatch.setattr(norms, "VALUE_MARGIN", 0.1)
    pd.testing.assert_frame_equal(load_model(tmp_path / "model.npz").predict(new, subjects), expected)


def test_every_field_of_every_part_is_stored():
    for part in PARTS.values():
        assert sorted(part.attributes.values()) == sorted(field.name for field in fields(part.dataclass))


@pytest.mark.parametrize(("old", "new"), [('"similarities"', '"transformer"'), ('"rates"', '"heads": 1, "rates"')])
def test_a_part_or_a_field_from_a_later_version_is_refused_not_ignored(model, tmp_path, old, new):
    model.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as stored:
        arrays = dict(stored)
    assert json.loads(str(arrays["description"]))["part"] == "model"
    np.savez(tmp_path / "model.npz", **arrays | {"description": str(arrays["description"]).replace(old, new)})
    with pytest.raises(InputError, match=r"does not know\. Upgrade"):
        load_model(tmp_path / "model.npz")
