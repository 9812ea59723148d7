"""The data of the default demo."""

import sys
from pathlib import Path

from viewalign.core.files import write_text
from viewalign.orchestration.fingerprint import code_of
from viewalign.orchestration.paths import WORKFLOW
from viewalign.simulate.adni1 import simulate_adni1
from viewalign.simulate.template_images import write_image_cohort


def ensure_demo(folder: Path) -> None:
    """Write the data, unless this version of the simulator already has."""
    stamp, current = folder / "simulator-version", code_of(Path(__file__)).digest
    if not stamp.exists() or stamp.read_text() != current:
        print("Simulating the demo's scans, which is done once.", file=sys.stderr)
        write_image_cohort(simulate_adni1(fraction=0.4), folder)
        write_text(current, stamp)


if __name__ == "__main__":
    ensure_demo(WORKFLOW / "demo")
