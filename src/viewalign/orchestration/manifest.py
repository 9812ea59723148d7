"""What the current run set out to make, and from what.

A job's result is stored under the fingerprint that the run gave it at the start. So a job that finds anything changed
must fail: its result would pass for that of the old input, and be kept if that input came back.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

from viewalign.core.errors import changed_meanwhile
from viewalign.core.files import file_digest
from viewalign.core.records import load_one

MANIFEST = "work/manifest.json"


@dataclass(frozen=True)
class Manifest:
    """Paths of results are relative to the results folder.

    Attributes
    ----------
    jobs : each job's fingerprint, under its main output.
    results : for each file that users read, a digest of its job and of all the jobs that lead to it.
    code : the digest of each source file that any job runs.
    replaced : results that are being made again, and where their old versions wait meanwhile.
    """

    jobs: dict[str, str]
    results: dict[str, str]
    code: dict[str, str]
    replaced: dict[str, str]

    def require_job(self, outputs: list[str], fingerprint: str) -> None:
        """On a cluster each job plans the study again, and must come to the `fingerprint` that the run did."""
        if fingerprint not in (self.jobs.get(output) for output in outputs):
            raise changed_meanwhile("An input or the config")

    def require_code(self) -> None:
        """Every module that this process has loaded must be as the run found it."""
        for module in list(sys.modules.values()):
            file = vars(module).get("__file__") if hasattr(module, "__dict__") else None
            if file in self.code and file_digest(Path(file)) != self.code[file]:
                raise changed_meanwhile(file)


def stored_manifest(results: Path) -> Manifest | None:
    """That of the last run in the folder `results`, if there was one."""
    return load_one(Manifest, [path for path in [results / MANIFEST] if path.exists()])
