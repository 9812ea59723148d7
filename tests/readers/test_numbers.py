"""The quick way of reading plain columns gives what the careful one does."""

import numpy as np
import pandas as pd
import pytest

from viewalign import InputError
from viewalign.config.tables import TableSource
from viewalign.readers import numbers
from viewalign.readers.table import Table

TEXTS = ["1.5", "-2", "1.234", "1e3", "+.5", "7.", "", "NA", "-4.0", "0"] * 4
TEXTS += ["1,5", "1,234", "<80", "1 200", "1e999", "1_0", "inf", "-", "e", "1-2", "1.2.3", ".", "n/a", "true", "NAN"]


def outcome(table):
    try:
        values, limits = numbers.read_numbers(table, list(table.cells))
    except InputError as error:
        return str(error)
    return values.fillna(-123).to_dict(), limits


@pytest.mark.parametrize(("delimiter", "decimal"), [(",", None), (";", None), (";", "."), ("\t", ",")])
def test_on_random_small_tables(delimiter, decimal, monkeypatch):
    rng, source = np.random.default_rng(0), TableSource(table="t.csv", decimal=decimal, missing=["-4"])
    cells = [pd.DataFrame(rng.choice(TEXTS, (2, 3)), [2, 3], list("abc"), object) for _ in range(150)]
    tables = [Table(source, pd.Series(["P1", "P2"], [2, 3]), each, delimiter) for each in cells]
    quick = list(map(outcome, tables))
    monkeypatch.setattr(numbers, "_plain_numbers", lambda texts: None)
    assert quick == list(map(outcome, tables)) and {type(each) for each in quick} == {str, tuple}
