"""Digests of what a job depends on. Snakemake reruns a job when its digest changes."""

import ast
import hashlib
import json
from dataclasses import is_dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from viewalign.orchestration.paths import PACKAGE

PLUMBING = ("config",)  # a change to these changes no number
NUMERICAL_LIBRARIES = ("numpy", "scipy", "scikit-learn")


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=_plain).encode()).hexdigest()[:24]


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        is_text = value.dtype.kind in "OU"
        return value.tolist() if is_text else [value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Path):
        return value.name  # contents are digested apart, so a study can move without a rerun
    if isinstance(value, BaseModel):
        return value.model_dump()
    if is_dataclass(value) or hasattr(value, "get_params"):
        return [type(value).__name__, vars(value)]
    raise TypeError(f"No digest for {type(value).__name__}.")


@cache
def code_digest(*files: Path) -> str:
    """Covers these files, all that they import from this package, and the numerical libraries."""
    reached: set[Path] = set()
    waiting = set(files)
    while waiting:
        reached |= waiting
        waiting = {imported for file in waiting for imported in _imports(file)} - reached
    sources = sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in reached)
    return digest(sources, _library_versions())


@cache
def _library_versions() -> list[str]:
    return [version(name) for name in NUMERICAL_LIBRARIES]


@cache
def _imports(file: Path) -> set[Path]:
    """Top-level imports only, which leaves out those made just for type checking."""
    modules = [node.module or "" for node in ast.parse(file.read_bytes()).body if isinstance(node, ast.ImportFrom)]
    inside = [module.split(".")[1:] for module in modules if module.startswith("viewalign.")]
    return {PACKAGE.joinpath(*parts).with_suffix(".py") for parts in inside if parts[0] not in PLUMBING}
