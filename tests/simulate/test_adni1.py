import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score

from viewalign import ZeroImputedSVM
from viewalign.core.views import find_views, view_name
from viewalign.simulate.adni1 import simulate_adni1


def test_it_has_the_papers_counts_and_six_views():
    cohort = simulate_adni1()
    assert cohort.subjects.label.value_counts().to_dict() == {"AD": 186, "pMCI": 169, "sMCI": 226, "NC": 226}
    has = {name: cohort.subjects.index.isin(table.index) for name, table in cohort.modalities.items()}
    sizes = {view_name(view): len(members) for view, members in find_views(has, 20).items()}
    assert sizes == {"MRI": 807, "PET": 396, "CSF": 406, "MRI+PET": 396, "MRI+CSF": 406, "MRI+PET+CSF": 202}


def test_it_is_seeded():
    pd.testing.assert_frame_equal(simulate_adni1(3).modalities["PET"], simulate_adni1(3).modalities["PET"])
    assert not simulate_adni1(3).modalities["MRI"].equals(simulate_adni1(4).modalities["MRI"])


@pytest.mark.parametrize(
    ("positive", "negative", "published"),
    [
        (["AD"], "NC", (0.92, 0.95)),
        (["pMCI"], "NC", (0.85, 0.86)),
        (["pMCI", "sMCI"], "NC", (0.68, 0.67)),
        (["pMCI"], "sMCI", (0.77, 0.80)),
    ],
)
def test_a_linear_svm_finds_it_about_as_hard_as_adni(positive, negative, published):
    def auc(cohort, modality):
        table = cohort.modalities[modality]
        labels = cohort.subjects.label[table.index]
        kept = labels.isin([*positive, negative])
        return cross_val_score(
            ZeroImputedSVM(C=1e-3), table[kept], labels[kept].isin(positive), scoring="roc_auc"
        ).mean()

    measured = [[auc(simulate_adni1(seed), modality) for modality in ("MRI", "PET")] for seed in range(4)]
    np.testing.assert_allclose(np.mean(measured, axis=0), published, atol=0.04)


@pytest.mark.parametrize(
    ("modality", "expected"),
    [("MRI", {"Hippocampus", "Amygdala", "ParaHippocampal"}), ("PET", {"Cingulum_Post", "Angular", "Precuneus"})],
)
def test_the_disease_is_where_alzheimers_is(modality, expected):
    cohort = simulate_adni1(fraction=4)
    means = np.log(cohort.modalities[modality]).groupby(cohort.subjects.label).mean()
    loss = (means.loc["NC"] - means.loc["AD"]).groupby(lambda name: name[:-2]).mean().sort_values(ascending=False)
    assert set(loss.index[:3]) == expected and len(loss) == 45
    assert loss[["Precentral", "Postcentral", "Calcarine"]].max() < loss.iloc[0] / 5


def test_follow_up_agrees_with_the_labels():
    subjects = simulate_adni1().subjects
    assert subjects.groupby("label").converted.agg(lambda given: set(given.dropna())).to_dict() == {
        "AD": set(),
        "NC": set(),
        "pMCI": {"yes"},
        "sMCI": {"no"},
    }
    months = subjects.groupby("converted").months.agg(["min", "max"])
    assert months.to_numpy().tolist() == [[6, 60], [6, 24]]
