"""The report of a study with the traps of a real one: a site that is left out, and a marker that one site measured."""

import html
import re
from xml.etree import ElementTree

import docx
import numpy as np
import pandas as pd
import pytest

from support import quick_study, read_tsv, study_frames
from viewalign import InputError
from viewalign.report.references import REFERENCES


def tables():
    subjects, modalities = study_frames(180)
    site = np.tile(["North", "South", "West"], 60)
    subjects = subjects.assign(
        site=site,
        label=subjects.label.mask(site == "West"),
        age=np.random.default_rng(0).normal(70 + 6 * (subjects.label == "AD"), 5),
        MMSE=np.arange(180) % 12 + 18,
        visit="first",
    )
    subjects.loc["later"] = subjects.iloc[0].replace("first", "second")
    modalities["CSF"] = modalities["CSF"].assign(x11=lambda csf: csf.x11.where(subjects.site == "North"))
    return {"table": subjects, "site": "site", "where": {"visit": "first"}}, modalities


@pytest.fixture(scope="module")
def results():
    names = pd.DataFrame({"name": ["p-tau\x07 <181>", "Age, years"]}, index=["X11", "age"])
    settings = {"covariates": ["age"], "added_value": True, "report": {"describe": "MMSE", "display_names": names}}
    return quick_study(*tables(), **settings)


@pytest.fixture(scope="module")
def folder(results, tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    results.write_report(folder / "report.html", folder)
    return folder


@pytest.fixture(scope="module")
def text(folder):
    return html.unescape(re.sub(r"<[^>]+>", "", (folder / "report.html").read_text()))


def test_the_sections_are_in_a_papers_order_and_table_1_describes_the_subjects(folder, text):
    assert re.findall(r"<h2[^>]*>([^<]+)", (folder / "report.html").read_text()) == [
        *("Answer", "Participants", "Discrimination", "Calibration", "Added value", "Subgroups and sites"),
        *("What the model uses", "Clinical decisions", "Limits", "Methods", "TRIPOD+AI checklist", "Supplement"),
    ]
    assert "Table 1. Characteristics by outcome" in text and "Age, years" in text and "e+0" not in text


def test_the_flow_and_the_limits_tell_of_the_sites(text):
    assert "after 1 row with other values of visit" in text
    assert "60 with no diagnosis, all from the site West, which is thereby left out whole" in text
    limits = text.split("There was no external validation")[1].split("Outcomes")[0]
    assert "everyone from West" in limits and "mix the 2 sites" in limits and "differ in Age, years (SMD" in limits
    assert "never measured 1 of the features of CSF" in limits and "censoring" not in limits


def test_a_marker_of_one_site_is_shown_as_such(folder):
    subjects, modalities = tables()
    analysed = modalities["CSF"].join(subjects["table"].label).dropna(subset="label")
    (row,) = read_tsv(folder / "missing.AD_vs_NC.tsv").to_dict("records")
    assert (row["feature"], row["only_at"]) == ("x11", "North")
    assert row["missing"].startswith(f"{analysed.x11.isna().sum()} (")


def test_describing_a_variable_changes_no_result(results, folder):
    assert "MMSE" in read_tsv(folder / "cohort.AD_vs_NC.tsv").variable.tolist()
    pd.testing.assert_frame_equal(quick_study(*tables(), covariates=["age"]).metrics, results.metrics)


@pytest.mark.parametrize(
    ("report", "message"),
    [
        ({"describe": "MSE"}, "neither a column of the subjects table nor a feature. Did you mean 'MMSE'"),
        ({"display_names": pd.DataFrame({"name": ["a"]}, ["stranger"])}, "names no feature"),
        ({"display_names": pd.DataFrame({"shown": ["a"]}, ["x1"])}, "the columns `feature` and `name`"),
    ],
)
def test_a_fault_in_the_reports_settings_is_refused(report, message):
    with pytest.raises(InputError, match=message):
        quick_study(*tables(), report=report)


def test_the_two_by_two_table_counts_the_predictions(results, folder):
    rows = results.predictions.query("method == 'vahl_plus'")
    counts = read_tsv(folder / "calls.AD_vs_NC.tsv").set_index("call")
    assert counts.loc["positive", "negative"] == len(rows.query("y_pred == 1 and y_true == 0"))
    assert counts.loc["negative", "positive"] == len(rows.query("y_pred == 0 and y_true == 1"))
    assert counts.positive.sum() == rows.y_true.sum()


def test_what_a_modality_adds_is_said_of_those_who_have_the_others_too(results, text):
    rows = results.added_value["AD_vs_NC"].query("added == 'MRI' and metric == 'AUC'")
    with_csf = results.findings.tasks[0].cohort.gaps[1].people
    assert rows[["subjects", "complete"]].to_numpy().tolist() == [[with_csf, True], [120, False]]
    said = re.search(r"Adding MRI to age and CSF .*?, in the (\d+) people who have all .*? of (-?[\d.]+) \(", text)
    assert (int(said[1]), float(said[2])) == (with_csf, round(rows["mean"].iloc[0], 3))


def test_a_weight_lies_near_those_of_the_folds(folder):
    weights = read_tsv(folder / "weights.AD_vs_NC.MRI.tsv").set_index("feature")
    assert set(weights.index[:3]) == {"x0", "x2", "x4"} and (weights.same_sign[:3] == 3).all()
    assert (weights.lowest < weights.highest).all() and weights.weight.corr(weights.lowest + weights.highest) > 0.9


def test_figures_have_a_journals_width_as_svg_and_pdf_and_their_text_is_text(folder):
    for path in folder.glob("*.svg"):
        points = float(ElementTree.parse(path).getroot().get("width").removesuffix("pt"))
        pdf = path.with_suffix(".pdf").read_bytes()
        assert round(points / 72 * 25.4) in (85, 175) and b"/Type3" not in pdf
        assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) == pytest.approx(points, abs=0.01)
    labels = list(ElementTree.parse(folder / "weights.AD_vs_NC.CSF.svg").getroot().itertext())
    assert "p-tau  <181>" in labels and "weight (log odds per SD)" in labels


def test_a_method_has_one_colour_in_every_figure(folder):
    def colours(name):
        return set(re.findall(r"#[0-9a-f]{6}", (folder / f"{name}.AD_vs_NC.svg").read_text())) - {"#999999"}

    assert colours("roc") == colours("ranking") == colours("run_times") and len(colours("roc")) == 4 + 2


def test_word_has_every_table_as_a_table(folder):
    document = docx.Document(folder / "report.docx")
    assert len(document.tables) == (folder / "report.html").read_text().count("<table")
    assert [cell.text for cell in document.tables[1].rows[0].cells][2] == "All (n = 120)"
    assert any("imputed by its expected value" in paragraph.text for paragraph in document.paragraphs)


def test_the_methods_cite_just_what_the_references_list(text):
    methods, references = text.split("In the task AD_vs_NC")[1].split("TRIPOD+AI checklist")[0].split("References")
    cited = set(re.findall(r"(?<=[(;] |\S\(|\s\()[A-Z][\w -]+?(?: et al\.)? (?:19|20)\d\d", methods))
    assert len(cited) > 8 and cited == {key for key, full in REFERENCES.items() if full in references}
    assert "Johnson et al. 2007" not in cited
    assert all(words in methods for words in ("imputed", "normal score", "logistic calibration", "share of cases"))


def test_the_checklist_has_every_item_and_points_only_to_sections_that_exist(folder):
    table = read_tsv(folder / "tripod_ai.tsv").set_index("item")["where in this report"]
    assert len(table) == 52 and set(table.index.str.rstrip("abcdefg").astype(int)) == set(range(1, 28))
    assert table["23a"] == "Discrimination; Calibration; Subgroups and sites" and table["17"] == "not covered"
    assert table["23b"] == "Subgroups and sites"


def test_with_no_signal_nothing_is_said_to_help_and_the_weights_are_doubted(tmp_path):
    results = quick_study(*study_frames(120, shift=0), added_value=True)
    results.write_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "may well be noise" in page and " improved the " not in page and "No site or scanner was named" in page
