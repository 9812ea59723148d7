"""The config's sections that describe a table."""

from typing import Literal

from pydantic import Field

from viewalign.config.fields import Section, Several, TableParts


class LongLayout(Section):
    """A table with one row for each subject and feature."""

    names: Several[str]
    """The column that names the feature, or several that do so together."""
    values: str
    """The column of its value."""


class TableSource(Section):
    """Where a table is, and how to read its cells."""

    table: TableParts
    """A file with one row a subject; a list of such files; or a path with {subject}, for one file each."""
    id: str | None = None
    """The column of subject IDs. `''` is one with no name."""
    long: LongLayout | None = None
    encoding: str = "utf-8"
    """A text file's encoding, such as cp1252 or utf-16."""
    sheet: str | None = None
    """The worksheet to read, or the data frame in an R file."""
    where: dict[str, Several[str]] = Field(default={})
    """Keep only the rows with one of these values in each of these columns."""
    missing: Several[str] = Field(default=[])
    """More codes for a missing value, such as -4, or for an ID that is nobody's."""
    not_missing: Several[float] = Field(default=[])
    """Numbers that are true values here, though they look like such codes, as 0 and 999 may."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, where the file's numbers leave it open."""


class SubjectsTable(TableSource):
    """The table that lists the cohort's subjects."""

    label: str = "label"
    """The column of diagnoses."""
    person: str | None = None
    """The column that says who each row is, if people have several. Name the ID column if nobody has."""
    site: str | None = None
    """The column of sites or scanners, for a control that sees only the site and for the AUC within sites."""
    categorical: Several[str] = Field(default=[])
    """Columns, such as a site, whose numbers are codes for categories."""


class TableModality(TableSource):
    """A modality whose features are columns of a table."""

    columns: Several[str] | None = None
    """Names or patterns with * and ?. By default, every column."""
    exclude: Several[str] = Field(default=[])
    """Names or patterns to leave out."""
    categorical: Several[str] = Field(default=[])
    """Columns that hold categories; each category becomes a 0/1 feature."""
    ratios: list[tuple[str, str]] = Field(default=[])
    """Pairs of columns whose quotients are added as features."""
    divide_by: str | None = None
    """A column, such as intracranial volume, that divides each numeric feature."""
