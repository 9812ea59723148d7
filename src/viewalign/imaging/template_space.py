"""The quick route, for images that are already in the atlas's space."""

from collections.abc import Mapping
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from viewalign.core.errors import InputError
from viewalign.core.files import require_unchanged
from viewalign.core.progress import progress
from viewalign.imaging.jobs import Scan
from viewalign.imaging.overlay import picture
from viewalign.imaging.recipe import Recipe, Ruler
from viewalign.imaging.record import ScanRecord, load_records, recorded, save_records
from viewalign.imaging.regions import Regions
from viewalign.imaging.volume import Volume


def measure_scan(path: Path, recipe: Recipe) -> ScanRecord:
    """One scan's record. A scan that is read but cannot be measured still gets its picture."""
    scan, flags = recipe.load(path)
    ruler = _ruler(recipe, scan.data.shape, tuple(scan.affine.round(3).ravel()))
    overlay = picture(scan, [("atlas", ruler.outlines())])
    try:
        values, quality, more_flags = ruler.measure(scan.data, path)
    except InputError as error:
        return ScanRecord(flags=flags, failure=str(error), picture=overlay)
    return ScanRecord(values.tolist(), quality, flags + more_flags, picture=overlay)


@lru_cache(maxsize=2)
def _ruler(recipe: Recipe, shape: tuple[int, ...], affine: tuple[float, ...]) -> Ruler:
    """A cohort's images nearly always share one grid."""
    return recipe.lay_out(partial(Regions.on_grid, grid=Volume(np.empty(shape), np.reshape(affine, (4, 4)))))


def measure_scans(scans: Mapping[str, Scan], recipe: Recipe, store: Path) -> dict[str, ScanRecord]:
    """Each subject's record. `scans` gives their file, and a digest of all that decides its record.

    Records are kept in the folder `store` under that digest, so a scan is not measured again when its batch
    changes. Any other file in that folder is deleted.
    """
    records: dict[str, ScanRecord] = {}
    for subject, scan in progress(scans.items(), "scans"):
        kept = store / f"{scan.key}.json"
        if not kept.exists():
            print(f"Measuring {scan.path}")
            record = recorded(partial(measure_scan, scan.path, recipe))
            require_unchanged(scan.contents)
            save_records({subject: record}, kept)
        records |= load_records([kept])
    for stale in set(store.iterdir()) - {store / f"{scan.key}.json" for scan in scans.values()}:
        stale.unlink()
    return records
