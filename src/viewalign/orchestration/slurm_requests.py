"""What the user asks of Slurm. It reaches the executor by the environment, so that it replaces no profile's keys."""

import os
import re
from dataclasses import asdict, dataclass
from typing import Self

from viewalign.core.errors import InputError

PREFIX = "VIEWALIGN_SLURM_"
MINUTES = {"m": 1, "h": 60, "d": 24 * 60}


@dataclass(frozen=True)
class Requests:
    """The `account`, the `partition` and the `time_limit` of every job, as they were typed. Each may be None."""

    account: str | None
    partition: str | None
    time_limit: str | None

    @classmethod
    def from_environment(cls) -> Self:
        """The reverse of `export`."""
        return cls(*(os.environ.get(PREFIX + name) for name in ("ACCOUNT", "PARTITION", "TIME_LIMIT")))

    def export(self) -> None:
        """Put those that are given in the environment."""
        if self.time_limit:
            minutes_of(self.time_limit)
        os.environ.update({PREFIX + name.upper(): value for name, value in asdict(self).items() if value})


def minutes_of(text: str) -> int:
    """Of a time such as 90m, 12h or 2d, or as Slurm writes one: minutes, 12:00:00 or 2-00:00:00."""
    if match := re.fullmatch(r"(\d+)([mhd]?)", text):
        minutes = int(match[1]) * MINUTES[match[2] or "m"]
    elif match := re.fullmatch(r"(?:(?:(\d+)-)?(\d+):)?(\d+):\d\d", text):
        minutes = sum(int(part or 0) * MINUTES[unit] for part, unit in zip(match.groups(), "dhm", strict=True))
    else:
        minutes = 0
    if not minutes:
        raise InputError(f"{text!r} is no time limit. Give one such as 90m, 12h, 2d or 12:00:00.")
    return minutes
