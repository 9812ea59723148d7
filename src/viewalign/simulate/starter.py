"""The study that `viewalign init` writes."""

import shutil
from pathlib import Path

from viewalign.core.errors import InputError
from viewalign.simulate.adni1 import simulate_adni1

DATA_FOLDER = "simulated"


def write_starter(folder: Path) -> Path:
    """Write a config and a simulated cohort, and return the config's path.

    The tables get a folder of their own, as `folder` may hold real ones.
    """
    config = folder / "config.yaml"
    for path in (config, folder / DATA_FOLDER):
        if path.exists():
            raise InputError(f"{path} already exists, and was left as it is. Choose another folder.")
    simulate_adni1().write(folder / DATA_FOLDER)
    shutil.copyfile(Path(__file__).with_name("starter.yaml"), config)
    return config
