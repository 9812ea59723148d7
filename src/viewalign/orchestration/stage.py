"""The jobs of one rule."""

import copyreg
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PosixPath
from types import SimpleNamespace
from typing import Any

from viewalign.core.files import as_path
from viewalign.orchestration.costs import Cost
from viewalign.orchestration.fingerprint import code_digest, digest
from viewalign.orchestration.paths import RECORDS_MARK, WORKFLOW

# Settings are pickled for a job's Python, which may be older, and 3.13 moved the class of paths.
copyreg.pickle(PosixPath, lambda path: (as_path, (str(path),)))  # type: ignore[arg-type, return-value]


@dataclass(frozen=True)
class Job:
    wildcards: Mapping[str, object]
    inputs: Mapping[str, Any]
    settings: SimpleNamespace
    fingerprint: str
    cost: Cost


class Stage:
    """Answers Snakemake's questions about one rule's jobs, by their wildcards.

    A job gets exactly its own settings. Snakemake compares only the fingerprint, which covers those
    settings and the code that the rule's script uses.
    """

    def __init__(self, script: str, output: str, cost: Cost) -> None:
        """`cost` is for the jobs that are given none of their own."""
        self._cost = cost
        self._script = WORKFLOW / "scripts" / f"{script}.py"
        self._output = output
        self._jobs: dict[str, Job] = {}

    def add(
        self, wildcards: Mapping[str, object], inputs: Mapping[str, Any], cost: Cost | None = None, /, **settings: Any
    ) -> str:
        """Adds a job, and returns its main output. The code of a `worker` or `recipe` setting counts too."""
        plugged_in = [Path(inspect.getfile(type(settings[key]))) for key in ("worker", "recipe") if key in settings]
        fingerprint = digest(settings, inputs, code_digest(self._script, *plugged_in))
        output = self._output.format(**wildcards)
        self._jobs[output] = Job(
            wildcards, inputs or {"mark": RECORDS_MARK}, SimpleNamespace(**settings), fingerprint, cost or self._cost
        )
        return output

    @property
    def outputs(self) -> list[str]:
        return list(self._jobs)

    @property
    def code(self) -> str:
        return code_digest(self._script)

    def only(self, wildcard: str) -> str:
        """A pattern for just the values that this stage's jobs give a wildcard."""
        return "|".join(re.escape(str(job.wildcards[wildcard])) for job in self._jobs.values()) or "(?!)"

    def inputs(self, wildcards: Any) -> Mapping[str, Any]:
        return dict(self._job(wildcards).inputs)

    def settings(self, wildcards: Any) -> SimpleNamespace:
        return self._job(wildcards).settings

    def fingerprint(self, wildcards: Any) -> str:
        return self._job(wildcards).fingerprint

    def threads(self, wildcards: Any) -> int:
        return self._job(wildcards).cost.threads

    def mem_mb(self, wildcards: Any) -> int:
        return self._job(wildcards).cost.mem_mb

    def minutes(self, wildcards: Any) -> int:
        return self._job(wildcards).cost.minutes

    def _job(self, wildcards: Any) -> Job:
        return self._jobs[self._output.format(**wildcards)]
