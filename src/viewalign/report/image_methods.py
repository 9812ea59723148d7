"""The sentences of the methods text that say how images became features."""

from pathlib import Path
from typing import Any

from viewalign.config.tracers import tracer_named
from viewalign.imaging.recipe import AtlasSource, Recipe
from viewalign.report.wording import listed


def image_methods(name: str, recipe: Recipe, settings: dict[str, Any]) -> str:
    """For the modality `name`, given the study's resolved `settings`."""
    source = settings["modalities"][name]
    column = f"the intracranial volume ({source['icv']})" if source["icv"] else None
    if recipe.kind == "t1":
        return _t1(name, recipe, settings, column)
    if recipe.kind == "segmentation":
        divisor = f", over {column}" if column else ", with no correction for head size"
        return f"{name} features were the volumes of the regions in existing segmentations{divisor}."
    if recipe.kind == "pet":
        return _pet(name, recipe, source)
    measure = f"volumes in {_regions(recipe)}, over {column}" if column else f"means in {_regions(recipe)}"
    return f"{name} images were given in template space; the features were {measure}."


def _t1(name: str, recipe: Recipe, settings: dict[str, Any], column: str | None) -> str:
    masks = " unless a mask was given" if settings["modalities"][name]["masks"] else ""
    registration = settings["registration"]
    start = (
        f"{name} scans were skull-stripped with deepbet (Fisch et al. 2024){masks}, rigidly aligned at "
        f"{registration['resolution']:g} mm"
    )
    if isinstance(recipe.regions, AtlasSource):
        return (
            f"{start}, bias-corrected with N4 (Tustison et al. 2010), registered to "
            f"{registration['template'] or 'ICBM152'} with SyN (Avants et al. 2008) and "
            "segmented with Atropos (Avants et al. 2011); the features were grey matter volumes in "
            f"{_regions(recipe)}, over "
            f"{column or 'the volume of the brain within the cerebral regions of AAL'}."
        )
    return (
        f"{start}, and segmented with SAMSEG (Puonti et al. 2016), whose mesh was fitted at 2 mm. The cortex was "
        "divided into the Desikan-Killiany regions (Desikan et al. 2006) by a SyN registration (Avants et al. 2008) to "
        "ICBM152. The features were the "
        f"regions' volumes, over {column or 'the intracranial volume, estimated from an affine fit to the skull'}."
    )


def _pet(name: str, recipe: Recipe, source: dict[str, Any]) -> str:
    tracers = f" ({listed(recipe.tracers)})" if recipe.tracers else ""
    origin = "rigidly registered to the subject's anatomy" if source["space"] == "native" else "given in template space"
    measure = f"means in {_regions(recipe)}"
    if recipe.composite:
        measure += f" and in a composite of {listed(recipe.composite)}"
    if isinstance(recipe.reference, Path):
        measure += f", over the mean in the mask {recipe.reference.name}"
    elif recipe.reference:
        measure += f", over the mean in {listed(recipe.reference)}"
    return (
        f"{name} images{tracers} were {origin}; the features were {measure}, with no partial volume correction."
        + _frames(recipe)
    )


def _frames(recipe: Recipe) -> str:
    if recipe.window == "all":
        return " The frames of any dynamic scan were averaged with equal weights."
    windows = [recipe.window] if recipe.window else [tracer_named(name).window for name in recipe.tracers]
    spans = list(dict.fromkeys(f"{window[0]:g} to {window[1]:g}" for window in windows if window))
    if not spans:
        return ""
    return f" Any dynamic scan was averaged over {' or '.join(spans)} minutes after injection, by frame duration."


def _regions(recipe: Recipe) -> str:
    regions = recipe.regions
    if not isinstance(regions, AtlasSource):
        return "the subject's own regions"
    atlas = f"the atlas {regions.image.name}" if regions.image else "the AAL atlas (Tzourio-Mazoyer et al. 2002)"
    return f"{regions.voxel_size:g} mm cubes within {atlas}" if regions.voxel_size else f"the regions of {atlas}"
