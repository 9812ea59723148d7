"""Where simulated Alzheimer's disease shows, as AAL's left-right pairs of regions from the worst hit down."""

from viewalign.imaging.atlas import AAL_CEREBRUM, aal_names

# Atrophy starts in the medial temporal lobe, and spreads to the lateral temporal and then the parietal cortex.
ATROPHY = (
    *("Hippocampus", "Amygdala", "ParaHippocampal"),
    *("Temporal_Inf", "Fusiform", "Temporal_Mid", "Temporal_Pole_Mid", "Temporal_Pole_Sup", "Temporal_Sup"),
    *("Angular", "Precuneus", "Cingulum_Post", "Parietal_Inf", "SupraMarginal", "Insula", "Occipital_Mid"),
)
# Glucose uptake falls most in the posterior cingulate and the temporoparietal cortex.
HYPOMETABOLISM = (
    *("Cingulum_Post", "Angular", "Precuneus", "Parietal_Inf", "Temporal_Mid", "SupraMarginal", "Temporal_Inf"),
    *("Hippocampus", "ParaHippocampal", "Parietal_Sup", "Cingulum_Mid", "Temporal_Sup", "Occipital_Mid", "Fusiform"),
)
# The primary cortices and the deep nuclei are the last to suffer in either.
SPARED = (
    *("Caudate", "Thalamus", "Lingual", "Cuneus", "Heschl", "Putamen", "Pallidum"),
    *("Calcarine", "Supp_Motor_Area", "Paracentral_Lobule", "Postcentral", "Precentral"),
)


def cerebral_regions() -> list[str]:
    """AAL's, in its own order, which has each left region before its right one."""
    return [name for _, name in sorted(aal_names().items())][:AAL_CEREBRUM]


def pairs_by_vulnerability(worst_hit: tuple[str, ...]) -> list[str]:
    """Every pair's name without its side: the `worst_hit`, then the unremarkable, then the spared."""
    pairs = [name.removesuffix("_L") for name in cerebral_regions()[::2]]
    return [*worst_hit, *(name for name in pairs if name not in worst_hit + SPARED), *SPARED]
