"""What Slurm says of a job, also once it has forgotten it."""

import re
import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

PATIENCE = 30  # seconds; without an accounting database, sacct can hang
ENDED = ("BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT")
# Reasons for waiting that no other job's end can remove.
NEVER_STARTS = re.compile(
    r"^Partition(Time|Node)Limit|^PartitionConfig|^Invalid(Account|QOS)|NotAllowed|^BadConstraints|PerJob|not_permitted"
)
IN_LOG = {
    "TIMEOUT": re.compile(r"DUE TO TIME LIMIT"),
    "OUT_OF_MEMORY": re.compile(r"oom[-_]kill|Out Of Memory|[Ee]xceeded (job |step )?memory limit"),
}


@dataclass(frozen=True)
class Status:
    """A job's `state`, and for one that waits, the `reason`."""

    state: str
    reason: str = ""


def slurm(*command: str) -> str | None:
    """The output of one of Slurm's commands, or None if it fails."""
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=PATIENCE).stdout
    except (OSError, subprocess.SubprocessError):
        return None


def queue(name: str, clusters: Collection[str]) -> dict[str, Status] | None:
    """By their numbers, the jobs of this `name` that the controller remembers; None if it does not answer."""
    elsewhere = [f"--clusters={','.join(clusters)}"] if clusters else []
    listed = slurm(
        "squeue", "--noheader", "--all", "--array", "--states=all", f"--name={name}", "--format=%i|%T|%r", *elsewhere
    )
    if listed is None:
        return None
    rows = [line.split("|", 2) for line in listed.splitlines() if "|" in line]
    return {number: Status(state, reason) for number, state, reason in rows}


def forgotten_status(number: str, log: Path) -> Status:
    """The controller forgets a job MinJobAge seconds after its end. With no sign of failure, its outputs decide."""
    accounted = (
        slurm("sacct", "--noheader", "--allocations", "--parsable2", "--format=State", f"--jobs={number}") or ""
    ).split()
    if accounted and accounted[0] in ENDED:
        return Status(accounted[0])
    return Status(state_in_log(log) or "COMPLETED")


def state_in_log(log: Path) -> str | None:
    """Whether Slurm wrote there that it killed the job. When it kills just a step, the job's own state is FAILED."""
    text = log.read_text(errors="replace") if log.is_file() else ""
    return next((state for state, words in IN_LOG.items() if words.search(text)), None)
