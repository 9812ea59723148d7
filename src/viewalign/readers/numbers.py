"""From a table's text to numbers, with no silent guess."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from viewalign.core.progress import progress
from viewalign.readers.table import Table, value_key

LIMIT = re.compile(r"^(?:[<>]=?|[≤≥])\s*")
PLAIN = re.compile(r"[0-9.eE+-]*")  # float() reads text of these characters just as NUMBER["."] does
USUAL_GAPS = frozenset(["", "NA", "NaN", "nan"])
ROWS_AT_ONCE = 1000  # a whole column of a long table would leave the processor's cache
TRUTH = {"true": 1.0, "false": 0.0}
# A number under each decimal mark; the other mark, a space or an apostrophe may group thousands.
NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}\s'\u2019]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
    )
    for mark, group in ((".", ","), (",", "."))
}


def read_numbers(table: Table, columns: Sequence[str]) -> tuple[pd.DataFrame, dict[str, int]]:
    """The columns as floats, NaN for missing; and how many values in each were limits such as `>1700`."""
    cells = table.cells[list(columns)]
    values, is_plain = np.full(cells.shape, np.nan), np.zeros(cells.shape[1], dtype=bool)
    if table.source.decimal == "." or (table.source.decimal is None and table.delimiter != ";"):
        texts, is_plain[:] = cells.to_numpy(), True
        for start in progress(range(0, len(texts), ROWS_AT_ONCE), "batches of rows"):
            rows = slice(start, start + ROWS_AT_ONCE)
            for number in np.flatnonzero(is_plain):
                plain = _plain_numbers(texts[rows, number].tolist())
                values[rows, number], is_plain[number] = (np.nan, False) if plain is None else (plain, True)
    if any("," in text for text in pd.unique(cells.loc[:, ~is_plain].to_numpy().ravel())):
        is_plain[:] = False  # every column has a say in which mark is the decimal one
    values[np.isin(values, _missing_numbers(table))] = np.nan
    values[:, ~is_plain], limits = _any_numbers(table, cells.loc[:, ~is_plain])
    return pd.DataFrame(values, cells.index, cells.columns, copy=False), limits


def _plain_numbers(texts: list[str]) -> np.ndarray | None:
    """The quick way, for a column that has nothing but digits with a decimal point, and the usual gaps."""
    has_gaps = not USUAL_GAPS.isdisjoint(texts)
    if not PLAIN.fullmatch("".join([text for text in texts if text not in USUAL_GAPS] if has_gaps else texts)):
        return None
    try:
        values = np.array(["nan" if text in USUAL_GAPS else text for text in texts] if has_gaps else texts, float)
    except ValueError:
        return None
    return None if np.isinf(values).any() else values


def _missing_numbers(table: Table) -> list[float]:
    """A code for missing, such as -4, is matched by value, so that -4.00 counts too."""
    return [_as_float(code, ".") for code in table.source.missing if NUMBER["."].fullmatch(code)]


def _any_numbers(table: Table, cells: pd.DataFrame) -> tuple[np.ndarray, dict[str, int]]:
    # Each distinct text is parsed once; `codes` says which one each cell holds.
    codes, texts = pd.factorize(cells.to_numpy().ravel())
    codes = codes.reshape(cells.shape)
    bare = [LIMIT.sub("", text).replace("\u2212", "-") for text in texts]

    def fault(code: int, cause: str) -> Exception:
        row, column = np.argwhere(codes == code)[0]
        return table.error(f"{texts[code]!r} {cause}", cells.index[row], cells.columns[column])

    mark = table.source.decimal or _decimal_mark(table, bare)
    if mark is None:
        open_cases = (code for code, text in enumerate(bare) if re.search(r"\d[.,]\d{3}$", text))
        raise fault(
            next(open_cases), "may hold a decimal or a thousands mark. Say which is the decimal one: `decimal: ','`."
        )
    missing = table.missing_keys
    values = np.full(len(texts), np.nan)
    for code, (text, number) in enumerate(zip(texts, bare, strict=True)):
        if NUMBER[mark].fullmatch(number):
            values[code] = _as_float(number, mark)
            if np.isinf(values[code]):
                raise fault(code, "is too large.")
        elif text.casefold() in TRUTH:
            values[code] = TRUTH[text.casefold()]
        elif value_key(text) not in missing:
            raise fault(code, _why_not_a_number(number, mark))
    is_limit = np.array([bool(LIMIT.match(text)) for text in texts], dtype=bool)
    values[np.isin(values, _missing_numbers(table)) & ~is_limit] = np.nan
    limits_by_column = (is_limit & ~np.isnan(values))[codes].sum(axis=0)
    limits = dict(zip(cells.columns, limits_by_column.tolist(), strict=True))
    return values[codes], {name: n for name, n in limits.items() if n}


def _decimal_mark(table: Table, texts: Sequence[str]) -> str | None:
    """The mark that the numbers prove or the file's kind implies; None if a value would be a guess."""
    proofs = {".": 0, ",": 0}
    open_marks = set()
    for text in texts:
        if "." in text or "," in text:
            fits = [mark for mark, pattern in NUMBER.items() if pattern.fullmatch(text)]
            if len(fits) == 1:
                proofs[fits[0]] += 1
            elif fits:
                open_marks.add("." if "." in text else ",")
    # Only semicolon files group thousands with a point often enough to doubt a value such as 1.234.
    if "." in open_marks and table.delimiter != ";":
        return "."
    if any(proofs.values()):
        return max(proofs, key=lambda mark: proofs[mark])
    return None if open_marks else "."


def _as_float(number: str, mark: str) -> float:
    return float(re.sub(rf"[^\deE+{mark}-]", "", number).replace(",", "."))


def _why_not_a_number(text: str, mark: str) -> str:
    if any(pattern.fullmatch(text) for pattern in NUMBER.values()):
        return f"does not use the decimal mark {mark!r} as the rest of the table does."
    if text.lstrip("+-").casefold() in ("inf", "infinity"):
        return "is not a finite number. Mend it, or list it under `missing:`."
    return "is not a number. List the value under `missing:`, or the column under `exclude:` or `categorical:`."
