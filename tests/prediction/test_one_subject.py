"""What a model says of one subject: how sure it is, why, and what to do next."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.special import expit, logit

from support import TASKS, as_frames, graded_cohort, quick_study, read_tsv
from viewalign import InputError
from viewalign.cli import main

SUBJECTS, MODALITIES = as_frames(*graded_cohort(150))
NEW = as_frames(*graded_cohort(40, seed=1), prefix="Q")[1]


@pytest.fixture(scope="module")
def models():
    return quick_study(SUBJECTS, MODALITIES, tasks=TASKS, controls=False).models


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize("kind", TASKS)
def test_the_contributions_add_up_to_the_score(models, kind):
    new = NEW | {"MRI": NEW["MRI"].iloc[5:].assign(x2=np.nan)}
    found, parts = models[kind].predict(new).set_index("subject_id"), models[kind].contributions(new)
    total = found["lead" if kind == "classes" else "score"]
    np.testing.assert_allclose(found.baseline + found.filter(like="contribution_").sum(axis=1), total, atol=1e-8)
    np.testing.assert_allclose(parts.groupby("subject_id").contribution.sum(), total, atol=1e-8)
    by_modality = parts.pivot_table("contribution", "subject_id", "modality", "sum", fill_value=0)
    np.testing.assert_allclose(by_modality.CSF, found.contribution_CSF, atol=1e-8)
    assert "x2" not in set(parts.feature) and (found.contribution_CSF[~found.modalities.str.contains("CSF")] == 0).all()


def test_the_one_value_that_is_not_average_gets_nearly_all_of_the_credit(models):
    mri = pd.DataFrame([MODALITIES["MRI"].median()] * 2, ["usual", "raised"])
    mri.loc["raised", "x0"] += 2
    scores = models["numeric"].predict({"MRI": mri}).set_index("subject_id").score
    parts = models["numeric"].contributions({"MRI": mri}).set_index(["subject_id", "feature"]).contribution
    assert parts["raised", "x0"] == pytest.approx(scores["raised"] - scores["usual"], rel=0.05)


@pytest.mark.parametrize("kind", TASKS)
def test_the_interval_holds_the_estimate_and_is_wider_with_fewer_modalities(models, kind):
    complete = NEW["PET"].index.intersection(NEW["CSF"].index)
    full, fewer = (models[kind].predict({name: NEW[name].loc[complete] for name in names}) for names in (NEW, ["CSF"]))
    column = {"two_classes": "probability", "numeric": "score", "time_to_event": "risk_2"}.get(kind)
    for found in (full, fewer):
        value = found[column] if column else pd.Series([row[f"p_{row['class']}"] for _, row in found.iterrows()])
        assert value.between(found.low, found.high).all()
    assert (fewer.high - fewer.low).mean() > 1.1 * (full.high - full.low).mean()
    assert set(full.next_test) == {"none"} and "MRI" in set(fewer.next_test) and "CSF" not in set(fewer.next_test)


def test_a_row_explains_its_call_and_its_zone_at_any_prevalence(models):
    usual, rare = (models["two_classes"].predict(NEW, prevalence=share) for share in (None, 0.05))
    for found in (usual, rare):
        assert (found["class"] == np.where(found.probability > found.threshold, "AD", "NC")).all()
        sides = [found.probability <= found.negative_below, found.probability > found.positive_above]
        assert (found.zone == np.select(sides, ["negative", "positive"], "intermediate")).all()
    np.testing.assert_allclose(rare.probability, expit(usual.score + logit(0.05)))
    np.testing.assert_allclose(usual.threshold, (SUBJECTS.label == "AD").sum() / (SUBJECTS.label != "MCI").sum())
    np.testing.assert_allclose(usual["score_MRI+PET+CSF"].fillna(usual.score), usual.score)
    assert (rare.high < usual.high).all() and rare.zone.equals(usual.zone)


def test_other_shares_of_several_classes_follow_bayes_rule(models):
    shares = {"NC": 0.7, "MCI": 0.2, "AD": 0.1}
    usual, other = (models["classes"].predict(NEW, prevalence=each) for each in (None, shares))
    odds = usual.filter(regex="^p_").to_numpy() / usual.filter(like="prevalence_").to_numpy() * list(shares.values())
    np.testing.assert_allclose(other.filter(regex="^p_"), odds / odds.sum(axis=1, keepdims=True))
    assert other["class"].equals(usual["class"])


@pytest.mark.parametrize(
    ("kind", "prevalence"),
    [("two_classes", 15), ("two_classes", np.nan), ("classes", 0.1), ("classes", {"AD": 1}), ("numeric", 0.1)],
)
def test_a_prevalence_that_makes_no_sense_is_refused(models, kind, prevalence):
    with pytest.raises(InputError, match="prevalence"):
        models[kind].predict(NEW, prevalence=prevalence)


@pytest.mark.parametrize("kind", TASKS)
def test_each_subject_gets_a_page_that_needs_nothing_else_and_keeps_text_as_text(models, kind, tmp_path):
    mri = NEW["MRI"].iloc[:3].set_axis(["../<b>x", "plain", "empty"])
    mri.loc["empty"] = np.nan
    found = models[kind].predict({"MRI": mri}, pages=tmp_path / "pages").set_index("subject_id")
    pages = {path.stem: path.read_text() for path in (tmp_path / "pages").iterdir()}
    assert len(pages) == 3 and "Why there is no result" in pages["empty"]
    assert all("For research only" in page and "https:" not in page and "<b>x" not in page for page in pages.values())
    assert "nan" not in pages["plain"] and f"{mri.x0['plain']:.4g}" in pages["plain"] and "Next test" in pages["plain"]
    assert f"{found.contribution_MRI['plain']:+.3f}"[:4] in pages["plain"]


def test_pages_replace_only_pages(models, tmp_path):
    one = {"MRI": NEW["MRI"].iloc[:1]}
    for _ in range(2):
        models["numeric"].predict(one, pages=tmp_path)
    (tmp_path / "Q000.html").write_text("my notes")
    with pytest.raises(InputError, match="would be overwritten"):
        models["numeric"].predict(one, pages=tmp_path)
    assert (tmp_path / "Q000.html").read_text() == "my notes"


def test_a_colleague_needs_nothing_but_the_model_file(tmp_path):
    subjects = SUBJECTS.assign(sex=np.tile(["F", "M"], 75))
    csf = {"table": MODALITIES["CSF"] + 10, "columns": ["x10"], "ratios": [["x10", "x11"]]}
    results = quick_study(subjects, {"MRI": MODALITIES["MRI"], "CSF": csf}, regress_out=["sex"])
    results.models["AD_vs_NC"].save(model := tmp_path / "model.npz")
    card = command("describe", model, "--templates", tmp_path).output
    auc = results.metrics.query("method == 'vahl_plus' and metric == 'AUC'").iloc[0]
    assert f"{auc['mean']:.3f} ({auc.low:.3f} to {auc.high:.3f})" in card and "one of 'f', 'm'" in card
    low, high = map(float, next(line for line in card.splitlines() if line.startswith("  x0 ")).split()[1:4:2])
    assert MODALITIES["MRI"].x0[subjects.label != "MCI"].between(low, high).mean() == pytest.approx(0.9, abs=0.04)

    assert (tmp_path / "CSF.csv").read_text() == "subject_id,x10,x11\n"
    for name, row in {"CSF": "A,10.5,11\n", "subjects": "A,M\n"}.items():
        with (tmp_path / f"{name}.csv").open("a") as file:
            file.write(row)
    given = [model, "--table", f"CSF={tmp_path / 'CSF.csv'}", "--subjects", tmp_path / "subjects.csv"]
    outputs = ["--out", tmp_path / "out.tsv", "--contributions", tmp_path / "why.tsv", "--pages", tmp_path]
    for _ in range(2):
        assert command("predict", *given, *outputs, "--prevalence", "0.2").exit_code == 0
    row = read_tsv(tmp_path / "out.tsv").iloc[0]
    assert row.threshold == pytest.approx(0.2) and pd.isna(row.problem) and (tmp_path / "A.html").exists()
    assert read_tsv(tmp_path / "why.tsv").contribution.sum() == pytest.approx(row.score)
    assert "would be overwritten" in command("describe", model, "--templates", tmp_path).output
    assert "expected one share" in command("predict", *given, *outputs, "--prevalence", "20%").output
