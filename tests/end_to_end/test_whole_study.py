"""One study with every kind of section, and awkward names throughout."""

import base64
import os
import re
import shutil
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from support import edit_config, read_tsv, run_workflow, write_study
from viewalign.core.files import file_name

TASK, MODALITY, SITE = "<script>alert(1)</script> $x^$", "../=cmd() 'a' {b}", "<b>$_$</b>"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    config = write_study(folder, n=90)
    subjects = pd.read_csv(folder / "subjects.csv")
    age = np.random.default_rng(0).normal(70 + 30 * (subjects.label == "AD"), 5).round()
    subjects.assign(age=age, site=np.tile([SITE, "B", "C"], 30)).to_csv(folder / "subjects.csv", index=False)
    edit_config(
        config,
        modalities={"MRI": {"table": "mri.csv"}, MODALITY: {"table": "csf.csv"}},
        tasks={TASK: {"positive": ["AD"], "negative": ["NC"]}},
        methods=["vahl", "vahl_unaligned", "svm"],
        covariates=["age"],
        subgroups=["site", "age"],
        evaluation={"group": "site", "leave_one_group_out": True, "inner_folds": 2, "permutations": 19},
    )
    run_workflow(config)
    return folder / "results"


def test_each_site_is_one_fold_and_the_controls_ran(results):
    scored = read_tsv(results / "predictions.tsv")
    assert scored.method.unique().tolist() == ["vahl", "vahl_unaligned", "svm", "availability", "covariates", "site"]
    assert set(scored.task) == {TASK}
    assert (scored.groupby(scored.subject_id.str[1:].astype(int) % 3).fold.nunique() == 1).all()
    assert not (results / "=cmd() 'a' {b}.tsv").exists() and (results / f"features/{file_name(MODALITY)}.tsv").exists()


def test_the_report_says_plainly_that_the_covariates_do_as_well(results):
    page = (results / "report.html").read_text()
    assert page.index("vahl does no better than the covariates alone") < page.index(
        "Ranking of the methods (exploratory)"
    )
    assert "leaving out each site in turn" in page
    assert read_tsv(results / "figures/answer.tsv").set_index("metric")["mean"]["permutation p"] == 0.05


def test_sites_of_one_class_each_give_no_auc_and_no_claim_about_chance(tmp_path):
    config = write_study(tmp_path, n=36)
    subjects = pd.read_csv(tmp_path / "subjects.csv")
    site = subjects.label + (subjects.groupby("label").cumcount() % 3).astype(str)
    subjects.assign(site=site).to_csv(tmp_path / "subjects.csv", index=False)
    evaluation = {"group": "site", "leave_one_group_out": True, "inner_folds": 2, "permutations": 1}
    edit_config(config, methods=["logistic"], controls=False, evaluation=evaluation)
    run_workflow(config)
    answer = read_tsv(tmp_path / "results/figures/answer.tsv").set_index("metric")["mean"]
    assert answer[["AUC", "permutation p"]].isna().all() and answer["SEN"] > 0.5
    assert "no fold holds both classes" in (page := (tmp_path / "results/report.html").read_text())
    assert "the smaller class has only 18 subjects" in page


def test_every_figure_is_a_vector_file_with_its_numbers_and_names_stay_text(results):
    page = (results / "report.html").read_text()
    assert "<script" not in page and SITE not in page
    images = {base64.b64decode(text) for text in re.findall(r"svg\+xml;base64,([^\"]+)", page)}
    files = list((results / "figures").glob("*.svg"))
    assert len(files) >= 9 and images == {path.read_bytes() for path in files}
    for path in files:
        assert ElementTree.parse(path).getroot().tag.endswith("svg") and len(read_tsv(path.with_suffix(".tsv")))


@pytest.mark.skipif(
    not shutil.which("chromedriver") and not os.environ.get("CI"), reason="needs Chromium and its driver"
)
def test_in_a_browser_nothing_is_broken_or_fetched(results):
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-first-run",
        "--disable-quic",
    ]
    for flag in ["--headless", "--disable-gpu", *quiet] + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride", {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
        )
        browser.get((results / "report.html").as_uri())
        widths = browser.execute_script("return [...document.images].map(image => image.naturalWidth)")
        assert len(widths) >= 9 and all(widths)
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": "print"})
        a4 = {"width": round(180 / 25.4 * 96), "height": 1000, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", a4)
        browser.execute_script("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= a4["width"]
        assert TASK in browser.execute_script("return document.body.innerText")
        assert browser.get_log("browser") == []
        requests = [
            entry["message"]
            for entry in browser.get_log("performance")
            if '"Network.requestWillBeSent"' in entry["message"]
        ]
        assert requests and not [request for request in requests if re.search(r'"url":"(https?|wss?):', request)]
