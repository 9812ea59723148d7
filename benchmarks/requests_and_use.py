"""What each job of a study would ask Slurm for, over what it used; and `check`'s estimate beside the run's time.

python benchmarks/requests_and_use.py CONFIG ...

Each study is run from scratch, into a folder of its own. On a cluster a job also plans the study again, so what a dry
run uses is added to each job's own time and memory.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from processes import VIEWALIGN, measured

RULE = re.compile(r"^(?:local)?rule (\w+):\n(?: +.*\n)*? +log: (.+)\n(?: +.*\n)*? +resources: (.+)", re.MULTILINE)


def compare_with_use(config, usage, results=None):
    """For a study that `viewalign run` has just made whole, with this `usage`."""
    results = results or config.parent / "results"
    planning = measured([*VIEWALIGN, "run", config, "--dry-run", "--config", f"results={results}"], results.parent)
    rows = []
    for rule, log, resources in RULE.findall((results / "logs/snakemake.log").read_text()):
        asked = {name: int(value) for name, value in re.findall(r"(mem_mb|runtime)=(\d+)", resources)}
        seconds, mb = map(float, re.findall(r"Used (\S+) CPU seconds and (\d+) MB", (results / log).read_text())[-1])
        seconds, mb = seconds + planning.seconds, mb + 1024 * planning.largest_gb
        name = f"{rule} {Path(log).parent.name}" if rule == "evaluate" else rule
        rows.append((name, seconds, asked["runtime"], 60 * asked["runtime"] / seconds, mb, asked["mem_mb"] / mb))
    table = pd.DataFrame(rows, columns=["job", "seconds", "minutes asked", "time ratio", "MB", "memory ratio"])
    print(table.sort_values("seconds").groupby("job").last().round(1).to_string())
    estimate = subprocess.run([*VIEWALIGN, "check", config], capture_output=True, text=True, check=True).stdout
    print(f"{estimate.splitlines()[-1]}\nMeasured: {usage}", flush=True)


if __name__ == "__main__":
    for config in (Path(name).absolute() for name in sys.argv[1:]):
        with tempfile.TemporaryDirectory() as name:
            results = Path(name) / "results"
            command = [*VIEWALIGN, "run", config, "--cores", "1", "--config", f"results={results}"]
            compare_with_use(config, measured(command, Path(name)), results)
