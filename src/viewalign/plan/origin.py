"""Where a config came from."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Origin:
    """`name` is what messages blame, such as the config's path. Relative paths and modules start from `folder`."""

    name: str
    folder: Path
