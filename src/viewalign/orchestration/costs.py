"""What each kind of job is expected to use, from the size of its input, and so what it asks a scheduler for.

The figures were measured on one core of the benchmarks' machine. In each function, `base` is what the job uses anyway.
"""

from dataclasses import dataclass, replace
from math import ceil

MOST_MINUTES = 48 * 60
MOST_THREADS = 8
# A job that runs out must start again, and processors differ more than memory does.
MEMORY_MARGIN, TIME_MARGIN, MINUTES_TO_START = 1.5, 3, 3


@dataclass(frozen=True)
class Cost:
    """The peak memory and the CPU time that a job is expected to use, and its threads."""

    mb: float
    seconds: float
    threads: int = 1

    def plus(self, *, mb: float, seconds: float) -> "Cost":
        """This much more memory and time."""
        return replace(self, mb=self.mb + mb, seconds=self.seconds + seconds)

    @property
    def requested_mb(self) -> int:
        """The memory to ask a scheduler for."""
        return ceil(MEMORY_MARGIN * self.mb)

    @property
    def requested_minutes(self) -> int:
        """The time to ask a scheduler for."""
        return min(MINUTES_TO_START + ceil(TIME_MARGIN * self.seconds / 60), MOST_MINUTES)


LIBRARIES = Cost(mb=220, seconds=0.1)


def reading(base: Cost, cells: int) -> Cost:
    """Reading and checking tables of this many `cells`, each of which is first a Python string."""
    return base.plus(mb=1e-4 * cells, seconds=0.3 + 2e-6 * cells)


def planned(cells: int) -> Cost:
    """On a cluster, each job has a process beside it that has loaded Snakemake and planned the study again."""
    return reading(LIBRARIES.plus(mb=LIBRARIES.mb, seconds=6), cells)


def raw_t1(base: Cost, resolution: float) -> Cost:
    """One head, at a voxel size of `resolution` mm. The skull stripper's part does not depend on that."""
    stripping = base.plus(mb=1200, seconds=45)
    voxels = 1 / resolution**3  # as a multiple of those at 1 mm
    return stripping.plus(mb=600 * voxels, seconds=45 * voxels)


def segmented_t1(base: Cost, resolution: float) -> Cost:
    """As `raw_t1`, with SAMSEG. Its time does not go by the voxel size, and is longest for atrophied brains."""
    return raw_t1(base, resolution).plus(mb=1200, seconds=280)


def raw_pet(base: Cost, resolution: float) -> Cost:
    """One scan, measured on its T1's grid of `resolution` mm."""
    registration_mb, grid_mb = 330, 660 / resolution**3
    return base.plus(mb=registration_mb + grid_mb, seconds=60)


def scans(base: Cost, count: int) -> Cost:
    """`count` maps or segmentations. One is in memory at a time, but every picture is kept."""
    image_mb, picture_mb, seconds_each = 600, 0.2, 2.5
    return base.plus(mb=image_mb + picture_mb * count, seconds=seconds_each * count)


def gathered_scans(base: Cost, count: int) -> Cost:
    """Reading the records of `count` scans, with their pictures."""
    page_mb, picture_mb, seconds_each = 100, 0.2, 0.08
    return base.plus(mb=page_mb + picture_mb * count, seconds=seconds_each * count)


def hypergraph(base: Cost, subjects: int, features: int) -> Cost:
    """One view's sparse codes. A code has at most as many members as the features have dimensions."""
    members, cells = subjects * min(subjects, features), subjects * features
    mb_a_member, mb_a_cell, mb_a_pair, subjects_a_thread = 3e-4, 6e-5, 1e-5, 1000
    seconds_a_pair_of_members, seconds_a_cell = 3e-10, 3e-6
    imputed = base.plus(mb=cells * mb_a_cell + subjects**2 * mb_a_pair, seconds=cells * seconds_a_cell)
    cost = imputed.plus(mb=members * mb_a_member, seconds=members**2 * seconds_a_pair_of_members)
    return replace(cost, threads=min(1 + subjects // subjects_a_thread, MOST_THREADS))


def embeddings(base: Cost, subjects: int, count: int) -> Cost:
    """`count` solutions of R-GEP on dense matrices, after a decomposition of any connectomes."""
    decomposed = base.plus(mb=600, seconds=30)
    mb_a_pair, seconds_a_solution, seconds_a_pair = 1.3e-4, 0.2, 1e-6
    each = seconds_a_solution + subjects**2 * seconds_a_pair
    return decomposed.plus(mb=subjects**2 * mb_a_pair, seconds=count * each)


def statistics(base: Cost, cells: int, breakdowns: int, predictions: int) -> Cost:
    """Checking a task's `cells`, and the metrics of so many held-out `predictions` in so many groups and methods."""
    seconds_a_cell, seconds_a_breakdown, seconds_a_row = 3e-6, 0.04, 1e-4
    seconds = cells * seconds_a_cell + breakdowns * seconds_a_breakdown + predictions * seconds_a_row
    return base.plus(mb=5e-5 * cells + 5e-4 * predictions, seconds=seconds)


def report(base: Cost, tasks: int) -> Cost:
    """The figures, the page and the document."""
    return base.plus(mb=60 + 20 * tasks, seconds=1 + 4 * tasks)
