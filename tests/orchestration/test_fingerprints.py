"""What changes a job's fingerprint."""

import ast
import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from support import edit_config
from viewalign.core.digests import digest
from viewalign.orchestration import fingerprint
from viewalign.orchestration.config_file import make_plan
from viewalign.orchestration.fingerprint import _relevant_source
from viewalign.orchestration.jobs import Jobs
from viewalign.orchestration.paths import PACKAGE


def fresh_digest(script, module):
    for value in vars(fingerprint).values():
        if hasattr(value, "cache_clear") and value is not fingerprint._distributions:
            value.cache_clear()
    return fingerprint.code_of(script, [type("Model", (), {"__module__": module})]).digest


@pytest.mark.parametrize(
    ("statement", "seen"),
    [
        ("from lab.tools.helper import value", True),
        ("import lab.tools.helper", True),
        ("import lab.tools.helper as other", True),
        ("from lab.tools import helper", True),
        ("from .tools import helper", True),
        ("from .tools.helper import *", True),
        ("from lab import between", True),
        ("def fit():\n    from lab.tools.helper import value", True),
        ("try:\n    import lab.tools.helper\nexcept ImportError:\n    pass", True),
        ("import importlib\nimportlib.import_module('lab.tools.helper')", True),
        ("import importlib\nimportlib.import_module(f'lab.{NAME}')", True),
        ("if TYPE_CHECKING:\n    import lab.tools.helper", False),
        ("import json, lab.tools", False),
    ],
)
def test_a_module_counts_however_it_is_imported(tmp_path, monkeypatch, statement, seen):
    (tmp_path / "lab/tools").mkdir(parents=True)  # tools has no __init__.py
    files = {"__init__": "", "model": statement, "between": "from .tools import helper", "tools/helper": "value = 1"}
    for name, text in files.items():
        (tmp_path / f"lab/{name}.py").write_text(text)
    (tmp_path / "script.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    before = fresh_digest(tmp_path / "script.py", "lab.model")
    (tmp_path / "lab/tools/helper.py").write_text("value = 2")
    assert (fresh_digest(tmp_path / "script.py", "lab.model") != before) == seen


@pytest.mark.parametrize("statement", ["from viewalign import VAHLPlus", "import viewalign"])
def test_a_public_name_counts_as_its_module(tmp_path, statement):
    (tmp_path / "script.py").write_text(statement)
    assert "viewalign.models.plus.estimator" in fingerprint._imports(tmp_path / "script.py", "")


def test_a_digest_tells_apart_what_differs():
    @dataclass
    class Job:
        values: object

    values = [np.zeros((2, 3)), np.zeros((3, 2)), np.ones((2, 3)), np.array(["a"]), np.array(["b"]), None, 0, "0"]
    values += [pd.DataFrame({"a": [1]}), pd.DataFrame({"a": [2]}), pd.DataFrame({"b": [1]})]
    assert len({digest(Job(value)) for value in values}) == len(values)


def fingerprints(study):
    jobs = Jobs(make_plan(study))
    task = {"task": "AD_vs_NC"}
    return {
        "hypergraph": jobs.hypergraph.fingerprint(task | {"view": "MRI"}),
        "evaluate": jobs.evaluate.fingerprint(task | {"method": "vahl_plus", "repeat": 1}),
        "final_model": jobs.final_model.fingerprint(task),
        "metrics": jobs.metrics.fingerprint({}),
    }


@pytest.mark.parametrize(
    ("column", "settings", "changed"),
    [
        ("unused", {}, ""),
        ("age", {}, "hypergraph evaluate final_model metrics"),
        ("label", {}, "evaluate final_model metrics"),
        ("sex", {}, "metrics"),
        (None, {"report": {"describe": "unused"}}, "metrics"),
        (None, {"seed": 1}, "evaluate final_model"),
        (None, {"methods": ["vahl", "vahl_plus"]}, "metrics"),
    ],
)
def test_each_job_follows_what_it_uses_and_nothing_else(study, column, settings, changed):
    rng, path = np.random.default_rng(0), study.parent / "subjects.csv"
    subjects = pd.read_csv(path).assign(age=rng.normal(size=60), sex=rng.choice(["F", "M"], 60), unused=range(60))
    subjects.to_csv(path, index=False)
    edit_config(study, methods=["vahl_plus", "vahl"], regress_out=["age"], subgroups=["sex"])
    before = fingerprints(study)
    if column:
        subjects.assign(**{column: rng.permutation(subjects[column].to_numpy())}).to_csv(path, index=False)
    edit_config(study, **settings)
    assert [name for name, found in fingerprints(study).items() if found != before[name]] == changed.split()


def test_fingerprints_are_the_same_in_every_process(study):
    edit_config(study, methods=["vahl_plus", "vahl", {"name": "mine", "estimator": "sklearn.svm.SVC"}])
    code = (
        "import sys; from viewalign.orchestration import config_file, jobs;"
        "stage = jobs.Jobs(config_file.make_plan(sys.argv[1])).evaluate;"
        "print([stage.fingerprint(dict(task='AD_vs_NC', method=name, repeat=1)) for name in ('mine', 'vahl')])"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", code, study], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_the_quick_reading_of_our_own_imports_misses_none():
    def imports(source):
        nodes = ast.walk(ast.parse(source))
        return {ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}

    files = list(PACKAGE.rglob("*.py"))
    assert len(files) > 300
    assert [file for file in files if imports(_relevant_source(file)) != imports(file.read_bytes())] == []
