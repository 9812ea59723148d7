"""How a model's features are made, so that a new subject's are made the same way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from viewalign.config.tables import TableModality
from viewalign.core.errors import InputError, listing
from viewalign.core.features import Features
from viewalign.core.frames import Given, Parts
from viewalign.core.notes import Note
from viewalign.imaging.recipe import Window
from viewalign.readers.cells import name_key
from viewalign.readers.reading import read_table
from viewalign.readers.tabular import feature_values

UNNAMED = "(Rarer "  # begins what stands for a category of a few people. A table's own categories are in lower case.


@dataclass(frozen=True)
class TableRecipe:
    """How `features` come from a table's `columns`. The other fields are the config's settings of the same names."""

    features: Sequence[str]
    columns: Sequence[str]
    id: str | None = None
    where: Mapping[str, Sequence[str]] = field(default_factory=dict)
    missing: Sequence[str] = ()
    categorical: Sequence[str] = ()
    ratios: Sequence[Sequence[str]] = ()
    divide_by: str | None = None
    long: Mapping[str, Any] | None = None

    @property
    def needed_columns(self) -> list[str]:
        """All that a table must have beside its IDs."""
        operands = [column for pair in self.ratios for column in pair]
        names = [*self.columns, *operands, *filter(None, [self.divide_by])]
        return list({name_key(name): name for name in names}.values())

    def read(self, given: Given, id_column: str) -> tuple[Features, Sequence[Note]]:
        """From a table like the study's own, whose subjects table had its IDs in `id_column`; and notes on its rows.

        A category that the model does not know has an indicator too.
        """
        settings = {
            key: getattr(self, key) for key in ("where", "long", "missing", "categorical", "ratios", "divide_by")
        }
        source = TableModality.model_validate(
            {"table": given} | {key: value for key, value in settings.items() if value}
        )
        table = read_table(source, (self.id or "").strip() or id_column, lenient=True)
        present = set(map(name_key, table.cells))
        absent = [column for column in self.needed_columns if name_key(column) not in present]
        if table.is_rearranged and not isinstance(given, Parts) and len(absent) < len(self.needed_columns):
            # Where each row is a measurement, one that nobody had leaves no trace.
            table = replace(table, cells=table.cells.reindex(columns=[*table.cells, *absent], fill_value=""))
        elif absent:
            raise InputError(
                f"{given} lacks the columns {listing(absent)}, which the model needs. If one was not measured, add it "
                "with empty cells. `viewalign describe MODEL --templates FOLDER` writes tables with every column."
            )
        values, _ = feature_values(table, source, [table.column(name) for name in self.columns])
        for column, own in categories_of(self, self.features).items():
            if not any(name_key(name).startswith(f"{name_key(column)}=") for name in values):  # nobody has a value
                values[self.features[own[0]]] = np.nan
        notes = [Note(f"{given}: nobody has a row for {listing(absent)}.")] if absent else []
        return Features.from_frame(values.set_axis(table.ids)), [*table.notes, *notes]


@dataclass(frozen=True)
class ImageRecipe:
    """How `features` come from images. Most fields are the config's settings of the same names.

    Attributes
    ----------
    region_source : "atlas"; or each subject's label image, numbered as `regions` says ("own") or as "freesurfer" does.
    regions : the index and name of each region; none for AAL.
    as_volumes : whether a region is summed to a volume, or averaged.
    reference, reference_mask : PET's reference regions; or the name of its mask among the model's images.
    template : the name of a T1's own template among those images, if it is there.
    """

    features: Sequence[str]
    kind: str
    space: str
    region_source: str
    regions: Sequence[tuple[int, str]]
    voxel_size: float | None
    as_volumes: bool
    reference: Sequence[str]
    reference_mask: str | None
    composite: Sequence[str]
    tracers: Sequence[str]
    window: Window
    min_coverage: float
    icv: str | None
    anatomy: str | None
    resolution: float
    template: str | None

    @property
    def as_table(self) -> TableRecipe:
        """For a table like the study's table of these features, instead of images."""
        return TableRecipe(self.features, self.features)

    def read(self, given: Given, id_column: str) -> tuple[Features, Sequence[Note]]:
        """From such a table."""
        return self.as_table.read(given, id_column)


def categories_of(
    recipe: TableRecipe | ImageRecipe, names: Sequence[str], with_numbers: bool = False
) -> dict[str, np.ndarray]:
    """For each column of categories, the positions of its indicators among the recipe's features, ordered as `names`.

    `with_numbers` adds every other column, with its one position.
    """
    found, position = {}, {name: number for number, name in enumerate(names)}
    for column in recipe.columns if isinstance(recipe, TableRecipe) else ():
        if column not in position:
            found[column] = np.flatnonzero([name.startswith(f"{column}=") for name in names])
        elif with_numbers:
            found[column] = np.array([position[column]])
    return {column: own for column, own in found.items() if len(own)}


def is_unnamed(feature: str) -> bool:
    """Whether it is the indicator of a category whose name a model does not keep."""
    return f"={UNNAMED}" in feature


def conformed(features: Features, names: Sequence[str], source: object) -> Features:
    """Exactly the columns `names`, matched by name; `source` is what an error blames.

    A category that nobody here is in is all zeros, with gaps where its column has them.
    """
    frame = pd.DataFrame(features.values, columns=features.names)
    spelling = {name_key(name): name for name in features.names} | {name: name for name in features.names}
    indicator_of = {key.partition("=")[0]: name for key, name in spelling.items() if "=" in key}
    columns, absent = [], []
    for name in names:
        found = spelling.get(name) or spelling.get(name_key(name))
        sibling = indicator_of.get(name_key(name).partition("=")[0]) if "=" in name else None
        if found:
            columns.append(frame[found])
        elif sibling:
            columns.append(0 * frame[sibling])
        else:
            absent.append(name)
    if absent:
        raise InputError(f"{source} lacks the features {listing(absent)}.")
    return Features(features.subjects, np.array(names), np.column_stack(columns))
