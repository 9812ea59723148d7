"""The model file: an npz of numbers and one JSON text, never a pickle.

Released files must open in every later version. A change to any field stored here needs a new
FORMAT_VERSION, a migration in `load_model`, and a sample of the old format in the tests.
"""

import json
import zipfile
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from viewalign.core.errors import InputError
from viewalign.core.files import write_arrays
from viewalign.models.plus.fusion import Fusion
from viewalign.models.plus.learners import LEARNERS, ViewModel
from viewalign.models.plus.model import PlusModel
from viewalign.prediction.frozen import Description, FrozenModel
from viewalign.prediction.inputs import ModalityInput
from viewalign.preprocessing.adjustment import Adjustment
from viewalign.preprocessing.ranks import Ranks
from viewalign.preprocessing.scaling import Scaling

FORMAT_VERSION = 1


def save_model(frozen: FrozenModel, path: str | Path) -> None:
    model = frozen.model
    parts = {"model": {"modality": model.modality, "calibration": model.calibration}, "images": frozen.images}
    parts |= {"ranks": vars(model.ranks), "across_learners": vars(model.across_learners)}
    parts |= {f"view{number}": vars(view) for number, view in enumerate(model.views) if view}
    parts |= {f"across_views_{name}": vars(fusion) for name, fusion in zip(LEARNERS, model.across_views, strict=True)}
    if frozen.adjustment:
        parts |= {
            "covariate_scaling": vars(frozen.adjustment.scaling),
            "adjustment": {"slopes": frozen.adjustment.slopes},
        }
    arrays = {f"{part}.{name}": array for part, fields in parts.items() for name, array in fields.items()}
    write_arrays(path, format_version=FORMAT_VERSION, description=json.dumps(asdict(frozen.description)), **arrays)


def load_model(path: str | Path) -> FrozenModel:
    try:
        with np.load(path) as stored:
            version, arrays = int(stored["format_version"]), dict(stored)
        if version <= FORMAT_VERSION:
            return _assemble(arrays)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except (OSError, EOFError, KeyError, TypeError, ValueError, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{path}: not a viewalign model, or a damaged one.") from None
    raise InputError(f"{path} has model format {version}, and this viewalign reads up to {FORMAT_VERSION}. Upgrade it.")


def _assemble(arrays: dict[str, np.ndarray]) -> FrozenModel:
    def part(name: str) -> dict[str, Any]:
        return {key.removeprefix(f"{name}."): array for key, array in arrays.items() if key.startswith(f"{name}.")}

    text = json.loads(str(arrays["description"]))
    inputs = {name: ModalityInput(**fields) for name, fields in text["inputs"].items()}
    description = Description(
        **text | {"inputs": inputs, "covariates": text["covariates"] and ModalityInput(**text["covariates"])}
    )
    views = [part(f"view{number}") for number in range(len(inputs) + (len(inputs) > 1))]
    model = PlusModel(
        ranks=Ranks(**part("ranks")),
        views=[ViewModel(**view) if view else None for view in views],
        across_views=[Fusion(**part(f"across_views_{name}")) for name in LEARNERS],
        across_learners=Fusion(**part("across_learners")),
        **part("model"),
    )
    adjustment = (
        Adjustment(Scaling(**part("covariate_scaling")), **part("adjustment")) if description.covariates else None
    )
    return FrozenModel(description, model, adjustment, part("images"))
