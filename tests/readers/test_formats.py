"""Each format gives the values that a CSV file would, and none grows without bound."""

import bz2
import gzip
import lzma
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import rdata

from viewalign.config.loading import load_config
from viewalign.config.tables import SubjectsTable
from viewalign.core import limits
from viewalign.core.errors import InputError
from viewalign.readers.columns import read_column
from viewalign.readers.subjects import Subjects

TABLE = pd.DataFrame({"subject_id": ["A1", "A2", "A3"], "tau": [1.1, 0.25, np.nan], "abeta": [1200.0, 800, 0.5]})
TEXT = TABLE.to_csv(index=False).encode()


def zipped(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("csf.csv", TEXT)
        archive.writestr("__MACOSX/._csf.csv", b"\0")


WRITERS = {
    "t.csv.gz": lambda path: path.write_bytes(gzip.compress(TEXT)),
    "t.tsv.bz2": lambda path: path.write_bytes(bz2.compress(TEXT.replace(b",", b"\t"))),
    "t.csv.xz": lambda path: path.write_bytes(lzma.compress(TEXT)),
    "t.zip": zipped,
    "t.SAV": lambda path: pyreadstat.write_sav(TABLE, path),
    "t.zsav": lambda path: pyreadstat.write_sav(TABLE, path, compress=True),
    "t.xpt": lambda path: pyreadstat.write_xport(TABLE, path),
    "t.dta": lambda path: TABLE.astype({"tau": np.float32}).to_stata(path, write_index=False),
    "t.rds": lambda path: rdata.write_rds(path, TABLE.astype({"subject_id": object})),
    "t.RData": lambda path: rdata.write_rda(path, {"seed": 1, "csf": TABLE.astype({"subject_id": object})}),
    "t.xlsx": lambda path: TABLE.to_excel(path, index=False),
    "t.xls": lambda path: path.write_bytes(Path(__file__).with_name("csf.xls").read_bytes()),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_format_gives_the_clean_result_and_a_damaged_file_a_message(read, tmp_path, name):
    WRITERS[name](tmp_path / name)
    pd.testing.assert_frame_equal(read(None, file=name), read(TEXT), rtol=1e-12)
    with pytest.raises(InputError, match=name):
        read((tmp_path / name).read_bytes()[:60], file=name)


def test_a_packages_missing_values_stay_missing_and_its_value_labels_are_labels(read, tmp_path):
    table = pd.DataFrame({"subject_id": [1.0, 2, 3], "label": [1.0, 0, 7], "sex": [1.0, 2, 2], "mood": [3.0, 77, 1]})
    labels = {"label": {0: "Control", 1: "AD", 7: "refused"}, "sex": {1: "male", 2: "female"}, "mood": {1: "low"}}
    missing = {"label": [7], "mood": [{"lo": 70, "hi": 80}]}
    pyreadstat.write_sav(table, tmp_path / "t.sav", variable_value_labels=labels, missing_ranges=missing)
    subjects = Subjects.read(SubjectsTable(table=tmp_path / "t.sav"))
    assert subjects.ids.tolist() == ["1", "2", "3"] and subjects.labels.tolist() == ["AD", "Control", ""]
    assert read_column(subjects, "sex").tolist() == ["male", "female", "female"]
    np.testing.assert_array_equal(read_column(subjects, "mood"), [3, np.nan, 1])
    for wanted in ("female", "2"):
        found = read(None, "subject_id\n1\n2\n3\n", "t.sav", columns=["mood"], where={"sex": wanted})
        assert found.mood.to_dict() == {"3": 1}


def test_statas_special_missing_values_stay_missing(read, tmp_path):
    table = pd.DataFrame({"subject_id": ["A1", "A2"], "tau": [1.5, "a"], "abeta": [1.0, 2]})
    pyreadstat.write_dta(table, tmp_path / "t.dta", missing_user_values={"tau": ["a"]})
    np.testing.assert_array_equal(read(None, file="t.dta").tau, [1.5, np.nan])


def peak_of_refusing(message, action):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_stray_cell_in_the_last_corner_of_a_sheet_is_named(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (["subject_id", "tau"], ["A1", 1]):
        book.active.append(row)
    book.active["XFD1048576"] = 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="row 1048576"):
        read(None, file="t.xlsx")


def test_a_file_that_unpacks_without_bound_and_an_oversized_table_are_refused_in_little_memory(read, monkeypatch):
    bomb, large = gzip.compress(b"subject_id,v\n" + b"0" * 60_000_000), TEXT + b"A9,1,2\n" * 2_000_000
    assert peak_of_refusing("too much for a file", lambda: read(bomb, file="t.csv.gz")) < 20e6
    monkeypatch.setattr(limits, "MOST_CELLS", 5_000_000)
    assert peak_of_refusing("limit for a table", lambda: read(large)) < 20e6


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
        "a0: &a0 {k: v}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(40)),
        "a: &a [*a]",
        "a: " + "[" * 2000 + "]" * 2000,
    ],
    ids=["aliases", "merges", "a loop", "depth"],
)
def test_a_config_that_expands_without_bound_is_refused(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(InputError, match="alias"):
        load_config(tmp_path / "config.yaml")
