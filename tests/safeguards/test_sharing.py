"""The files that may be shared describe no person."""

import base64
import re

import numpy as np
import pytest

from support import quick_study, read_tsv, study_frames
from viewalign.core.disclosure import POOLED, binned, pooled


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    subjects, modalities = study_frames(90)
    names = np.array([f"Zed{number}" for number in range(90)])
    records = (771000 + np.arange(90)).astype(str)
    subjects = subjects.assign(
        name=names,
        record=records,
        ethnicity=np.where(np.arange(90) == 0, "Zedlander", np.where(np.arange(90) % 3, "first", "second")),
        stroke=(np.arange(90) == 4).astype(int),
        age=np.where(np.arange(90) == 7, np.nan, np.arange(90) % 30 + 60),
    )
    second, tables = study_frames(3, seed=1)
    results = quick_study(
        {"table": subjects, "where": {"record": records.tolist()}},
        {
            "MRI": {"table": modalities["MRI"].assign(who=names, Zed5=names == "Zed5"), "categorical": "who"},
            "CSF": modalities["CSF"],
        },
        covariates=["name", "ethnicity", "stroke", "age"],
        subgroups=["name", "ethnicity", "stroke"],
        spectral={"primary": "MRI", "secondary": "CSF", "p": [2], "r": [1]},
        external={
            "subjects": second.rename(index="X{}".format),
            "modalities": {
                "CSF": tables["MRI"].iloc[:, :2].set_axis(["x10", "x11"], axis=1).rename(index="X{}".format)
            },
        },
    )
    results.write_report(folder / "report.html", folder / "figures")
    return folder


def test_no_name_record_number_or_id_is_in_them(shared):
    page = (shared / "report.html").read_text()
    pictures = [base64.b64decode(text).decode() for text in re.findall(r"base64,([^\"]+)", page)]
    texts = [re.sub(r"base64,[^\"]+", "", page), *(path.read_text() for path in shared.glob("figures/*.tsv"))]
    assert not [text for text in texts if re.search(r"(?i)zed[\dl]|\b7710\d\d\b|P0\d\d", text)]
    assert not [text for text in pictures if re.search(r"(?i)zed[\dl]", text)]


def test_no_cell_of_the_cohort_table_counts_a_few(shared):
    for name in ("cohort", "cohort_by_availability"):
        table = read_tsv(shared / f"figures/{name}.AD_vs_NC.tsv").set_index(["variable", "statistic"]).iloc[:, :-1]
        assert not table.stack().str.match(r"[1-4] \(").any()
        assert table.loc[[("name", "n (%)"), ("stroke", "n (%)"), ("age", "missing")]].eq("too few").all(axis=None)
        assert {("ethnicity", "first"), ("ethnicity", POOLED), ("age", "mean (SD)")} <= set(table.index)


def test_subgroups_and_the_scatter_plot_have_five_or_more(shared):
    for path in shared.glob("figures/by_*.tsv"):
        assert not read_tsv(path)[["positive", "negative"]].isin(range(1, 5)).any(axis=None)
    points = read_tsv(shared / "figures/spectral.embedding.AD_vs_NC.tsv")
    assert points.subjects.between(5, 9).all() and points.subjects.sum() == 90


def test_a_tiny_external_cohort_is_not_described(shared):
    assert "fewer than 5 scored people" in (shared / "report.html").read_text()
    assert not list(shared.glob("figures/external*"))


def test_a_pool_that_is_still_small_takes_in_the_next_smallest_and_counts_people():
    levels = np.repeat(["a", "b", "c", "d"], [20, 6, 1, 8])
    assert set(pooled(levels, np.arange(35))) == {"a", "d", POOLED}
    assert set(pooled(levels, np.minimum(np.arange(35), 27))) == {"a", POOLED}
    assert set(pooled(levels[:26], np.arange(26))) == {"a", "b"}


def test_too_few_points_give_no_bin():
    assert list(binned(np.arange(24.0).reshape(12, 2), np.arange(12) % 4)) == []
