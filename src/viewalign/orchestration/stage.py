"""The jobs of one rule."""

import copyreg
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PosixPath
from typing import Any, Generic, TypeVar

from viewalign.core.digests import digest
from viewalign.core.files import as_path
from viewalign.orchestration.costs import Cost
from viewalign.orchestration.fingerprint import code_of
from viewalign.orchestration.paths import WORKFLOW

# Jobs are pickled for their own Python, which may be older, and 3.13 moved the class of paths.
copyreg.pickle(PosixPath, lambda path: (as_path, (str(path),)))  # type: ignore[arg-type, return-value]

Job = TypeVar("Job")
Wildcards = Mapping[str, Any]


@dataclass(frozen=True)
class _Entry(Generic[Job]):
    job: Job
    wildcards: Wildcards
    reads: Mapping[str, Sequence[str]]
    fingerprint: str
    cost: Cost


class Stage(Generic[Job]):
    """Answers Snakemake's questions about one rule's jobs, by their wildcards.

    Snakemake compares only a job's fingerprint, which covers its fields, the names of its inputs, and its code.

    Parameters
    ----------
    script : the name of the rule's script.
    output, more_outputs : the patterns of its main output, and of any others.
    """

    def __init__(self, script: str, output: str, *more_outputs: str) -> None:
        self.script: Path = WORKFLOW / "scripts" / f"{script}.py"
        self.code: dict[str, str] = {}  # the digest of each source file that its jobs run
        self._output = output
        self._more_outputs = more_outputs
        self._entries: dict[str, _Entry[Job]] = {}

    def add(self, job: Job, cost: Cost, reads: Mapping[str, Sequence[str]], /, **wildcards: object) -> str:
        """Add a `job` that `reads` these results, listed under their patterns. Returns its main output."""
        classes: set[type] = set()
        settings = digest(job, reads, classes=classes)
        code = code_of(self.script, classes)
        self.code |= code.files
        fingerprint = digest(settings, code.digest)
        output = self._output.format(**wildcards)
        self._entries[output] = _Entry(job, wildcards, reads, fingerprint, cost)
        return output

    @property
    def outputs(self) -> list[str]:
        """Every job's main output."""
        return list(self._entries)

    @property
    def fingerprints(self) -> dict[str, str]:
        """Every job's, under its main output."""
        return {output: entry.fingerprint for output, entry in self._entries.items()}

    def lineages(self, earlier: Mapping[str, str]) -> dict[str, str]:
        """For every output, a digest of its job and of all that leads to it, given those of the `earlier` stages."""
        found: dict[str, str] = {}
        for entry in self._entries.values():
            lineage = digest(entry.fingerprint, [earlier[file] for files in entry.reads.values() for file in files])
            found |= {pattern.format(**entry.wildcards): lineage for pattern in (self._output, *self._more_outputs)}
        return found

    def only(self, wildcard: str) -> str:
        """A regular expression for just the values that this stage's jobs give a `wildcard`."""
        return "|".join(re.escape(str(entry.wildcards[wildcard])) for entry in self._entries.values()) or "(?!)"

    def reads(self, pattern: str) -> Callable[[Wildcards], list[str]]:
        """An input function: those results of this `pattern` that a job needs."""
        return lambda wildcards: list(self._entry(wildcards).reads[pattern])

    def job(self, wildcards: Wildcards) -> Job:
        """What the script is given."""
        return self._entry(wildcards).job

    def fingerprint(self, wildcards: Wildcards) -> str:
        """What decides whether the job is redone."""
        return self._entry(wildcards).fingerprint

    def threads(self, wildcards: Wildcards) -> int:
        """How many the job can use."""
        return self._entry(wildcards).cost.threads

    def mem_mb(self, wildcards: Wildcards) -> int:
        """The memory to ask a scheduler for."""
        return self._entry(wildcards).cost.requested_mb

    def minutes(self, wildcards: Wildcards) -> int:
        """The time to ask a scheduler for."""
        return self._entry(wildcards).cost.requested_minutes

    def _entry(self, wildcards: Wildcards) -> _Entry[Job]:
        return self._entries[self._output.format(**wildcards)]
