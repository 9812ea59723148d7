import numpy as np
import pandas as pd
import pytest

from support import edit_config
from viewalign.core.digests import digest
from viewalign.core.errors import InputError
from viewalign.orchestration.config_file import make_plan


def edit_table(path, change):
    change(pd.read_csv(path, index_col=0)).to_csv(path)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"methods": ["vhal"]}, "unknown method 'vhal'. Did you mean 'vahl'"),
        ({"grids": {"vahl": {"lambda": [1]}}}, "unknown setting 'lambda'. Did you mean 'lam'"),
        ({"grids": {"zero": {"C": [0]}}}, "grids.zero.C: .*greater than 0"),
        ({"evaluation": {"folds": 31}}, "30 subjects in its smaller class, too few for 31 folds"),
        ({"evaluation": {"folds": 2, "inner_folds": 16}}, "too few for 16 inner folds"),
        ({"tasks": {"t": {"positive": ["AD"], "negative": ["ad"]}}}, "both positive and negative"),
        ({"tasks": {"t": {"positive": ["MCI"], "negative": ["NC"]}}}, "Found: 'AD', 'NC'"),
        ({"views": [["MRI", "PET"]]}, "unknown modality 'PET'"),
        ({"views": [["MRI"], ["CSF"]], "min_view_size": 50}, "in the view CSF, fewer than"),
        ({"min_view_size": 61}, "at most 60 subjects"),
        ({"results": "."}, "inside the results folder"),
    ],
)
def test_impossible_studies_are_refused(study, settings, message):
    edit_config(study, **settings)
    with pytest.raises(InputError, match=f"config.yaml.*{message}"):
        make_plan(study)


def test_someone_elses_results_are_not_overwritten(study):
    (study.parent / "results").mkdir()
    (study.parent / "results/metrics.tsv").touch()
    with pytest.raises(InputError, match=r"already has 'metrics\.tsv', which no run wrote"):
        make_plan(study)


def test_everyone_left_out_has_a_reason(study):
    edit_config(study, views=[["MRI"]])
    edit_table(study.parent / "subjects.csv", lambda table: table.assign(label=["", "MCI", *table.label[2:]]))
    with_csf = pd.read_csv(study.parent / "csf.csv").subject_id
    edit_table(
        study.parent / "mri.csv", lambda table: table.drop([with_csf.iloc[-1], table.index.difference(with_csf)[-1]])
    )
    task = make_plan(study).tasks["AD_vs_NC"].sample
    assert task.left_out == {"no diagnosis": 1, "a diagnosis outside this task": 1, "no modality": 1, "in no view": 1}
    assert len(task.subjects) == 56


def test_a_recoded_diagnosis_is_refused_as_a_feature(study):
    labels = pd.read_csv(study.parent / "subjects.csv", index_col=0).label
    edit_table(study.parent / "mri.csv", lambda table: table.assign(DX=labels.map({"AD": 3, "NC": 1})))
    with pytest.raises(InputError, match=r"mri\.csv, column 'DX'.*diagnosis in another form"):
        make_plan(study)


def test_a_view_of_one_class_is_announced(study):
    labels = pd.read_csv(study.parent / "subjects.csv", index_col=0).label
    edit_table(study.parent / "csf.csv", lambda table: table[labels[table.index] == "AD"])
    edit_config(study, min_view_size=5)
    assert any("view CSF is of one class" in note.text for note in make_plan(study).notes)


def test_a_fingerprint_follows_the_values_not_the_file(study):
    def fingerprints():
        return [digest(features) for features in make_plan(study).cohort.features.values()]

    edit_table(study.parent / "csf.csv", lambda table: table.round(4))
    before = fingerprints()
    edit_table(study.parent / "csf.csv", lambda table: table.iloc[::-1])
    assert fingerprints() == before
    edit_table(study.parent / "csf.csv", lambda table: table + 1)
    assert [old == new for old, new in zip(before, fingerprints(), strict=True)] == [True, False]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows, None),
        (lambda rows: rows.iloc[1:], "repeat 0 has no fold for 'P000'"),
        (lambda rows: pd.concat([rows, rows.iloc[:1]]), "'P000' is in repeat 0 twice"),
        (lambda rows: rows.assign(fold=1), "in one fold"),
        (lambda rows: rows.assign(fold=rows.fold / 2), "column 'fold': expected a whole number"),
    ],
)
def test_the_users_splits_are_used_or_refused(study, change, message):
    rows = pd.DataFrame({"subject_id": [f"P{n:03d}" for n in range(60)], "repeat": 0, "fold": np.arange(60) % 4})
    change(rows).to_csv(study.parent / "splits.tsv", sep="\t", index=False)
    edit_config(study, evaluation={"splits": "splits.tsv", "inner_folds": 2})
    if message:
        with pytest.raises(InputError, match=f"splits.tsv.*{message}"):
            make_plan(study)
    else:
        assert {
            repeat: split.folds.tolist() for repeat, split in make_plan(study).tasks["AD_vs_NC"].splits.items()
        } == {0: rows.fold.tolist()}
