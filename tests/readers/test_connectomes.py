"""Matrices as tools save them."""

import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from viewalign.config.tables import SubjectsTable
from viewalign.core.errors import InputError
from viewalign.readers.connectomes import read_connectomes
from viewalign.readers.subjects import Subjects

MATRIX = np.array([[0, 1, 2.5, 3], [1, 0, 4, 5], [2.5, 4, 0, -6], [3, 5, -6, 0]])
NAMED = pd.DataFrame(MATRIX, list("abcd"), list("abcd"))


def with_diagonal(value):
    return np.where(np.eye(4), value, MATRIX)


@pytest.fixture
def read_pair(tmp_path):
    def read_pair(suffix, write, variable=None):
        (tmp_path / "subjects.csv").write_text("subject_id\nA1\nA2\n")
        if suffix == ".txt":
            NAMED.to_csv(tmp_path / "A1.txt")
        write(tmp_path / f"A2{suffix}")
        subjects = Subjects.read(SubjectsTable(table=tmp_path / "subjects.csv"))
        return read_connectomes(tmp_path / f"{{subject}}{suffix}", subjects, variable)[0].matrices[-1]

    return read_pair


@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        (".mat", lambda path: io.savemat(path, {"sc": MATRIX, "n": 4, "names": "abcd"})),
        (".mat", lambda path: io.savemat(path, {"sc": sparse.csc_matrix(np.triu(MATRIX))})),
        (".npy", lambda path: np.save(path, with_diagonal(np.inf))),
        (".txt", lambda path: np.savetxt(path, with_diagonal(np.nan), header="made by a tool")),
        (".txt", lambda path: np.savetxt(path, with_diagonal(np.inf), delimiter=",", newline=",\n")),
        (".txt", lambda path: pd.DataFrame(with_diagonal(np.nan)).to_csv(path, header=False, index=False)),
        (".txt", lambda path: (NAMED + np.eye(4)).to_csv(path, sep="\t", index_label="Node")),
        (".txt", lambda path: NAMED.mask(np.eye(4) > 0).to_csv(path, sep="\t", index=False, na_rep="n/a")),
        (".txt", lambda path: NAMED.to_csv(path, header=False)),
        (".txt", lambda path: NAMED.to_csv(path, sep=" ", index_label=False)),
        (".txt", lambda path: NAMED.to_csv(path, sep=";", decimal=",")),
        (".txt", lambda path: NAMED.loc[list("dbca"), list("dbca")].to_csv(path)),
        (".csv", lambda path: pd.DataFrame(MATRIX).to_csv(path)),
        (".csv", lambda path: pd.DataFrame(MATRIX).to_csv(path, index=False)),
    ],
)
def test_each_gives_the_same_matrix(read_pair, suffix, write):
    np.testing.assert_array_equal(read_pair(suffix, write), MATRIX)


@pytest.mark.parametrize(
    ("suffix", "write", "message"),
    [
        (".mat", lambda path: io.savemat(path, {"sc": MATRIX, "length": MATRIX}), "Name one with `variable:`"),
        (".mat", lambda path: path.write_text("no"), "cannot be read as a MATLAB file"),
        (".txt", lambda path: NAMED.rename(index={"d": "e"}, columns={"d": "e"}).to_csv(path), "other regions"),
        (".txt", lambda path: np.savetxt(path, MATRIX[:3]), "not a square matrix"),
        (".txt", lambda path: NAMED.replace(4, np.nan).to_csv(path), "nan in row 2, column 3"),
    ],
)
def test_a_doubtful_one_is_refused(read_pair, suffix, write, message):
    with pytest.raises(InputError, match=message):
        read_pair(suffix, write)


def test_a_variable_can_be_named(read_pair):
    found = read_pair(".mat", lambda path: io.savemat(path, {"length": 2 * MATRIX, "sc": MATRIX}), "sc")
    np.testing.assert_array_equal(found, MATRIX)
