"""A cohort in the shape of ADNI-1.

Counts, missingness, ages and MMSE follow Liu et al. (2017), and the CSF means Okonkwo et al. (2010).
The imaging effects are set so that a linear SVM on one modality scores about what Samper-Gonzalez et
al. (2018) measured on ADNI. They were never adjusted with any other method in view.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtr

from viewalign.core.files import write_text
from viewalign.readers.subjects import SIMULATED_COLUMN
from viewalign.simulate.disease_pattern import ATROPHY, HYPOMETABOLISM, cerebral_regions, pairs_by_vulnerability

GROUPS = pd.DataFrame(
    {
        "size": [226, 226, 169, 186],
        "both": [52, 57, 42, 51],  # who has PET and CSF, PET alone, and CSF alone
        "pet_only": [52, 56, 42, 44],
        "csf_only": [60, 53, 41, 50],
        "male": [0.52, 0.64, 0.64, 0.53],
        "age": [76.0, 74.9, 74.9, 75.4],
        "age_sd": [5.0, 7.3, 7.3, 7.6],
        "mmse": [29.1, 27.3, 26.6, 23.3],
        "mmse_sd": [1.0, 1.8, 1.8, 2.0],
        "MRI": [0.0, 0.45, 1.9, 2.6],  # mean severity, in standard deviations within a group
        "PET": [0.0, 0.45, 2.1, 3.1],
        "ABETA": [206, 174, 148, 144],  # pg/mL; sMCI and pMCI average to the published MCI mean
        "TAU": [70, 96, 115, 122],
        "PTAU": [25, 33, 40, 42],
    },
    index=["NC", "sMCI", "pMCI", "AD"],
)
SHARED_SEVERITY = 0.6  # each modality's correlation with the subject's own underlying severity
TAU_CORRELATION = 0.75  # between the logarithms of TAU and PTAU, within a group
VISIT_MONTHS = 6
CONVERSION_VISITS, MOST_VISITS = 4, 10  # pMCI converts within two years, and nobody is followed for over five
N_FACTORS = 8  # sources of variation across regions, unrelated to the disease


@dataclass(frozen=True)
class SimulatedCohort:
    """Tables indexed by subject ID. A modality's table has only the subjects who have it."""

    subjects: pd.DataFrame
    modalities: dict[str, pd.DataFrame]

    def write(self, folder: Path) -> None:
        """Write subjects.csv, and one CSV for each modality under its name in lower case."""
        for name, table in {"subjects": self.subjects, **self.modalities}.items():
            write_text(table.to_csv(float_format="%.6g", lineterminator="\n"), folder / f"{name.lower()}.csv")


def simulate_adni1(seed: int = 0, fraction: float = 1.0) -> SimulatedCohort:
    """807 subjects, times `fraction`, with MRI and PET measures of AAL's 90 cerebral regions, and 3 CSF measures."""
    rng = np.random.default_rng(seed)
    people = _people(rng, fraction)
    n = len(people)
    ids = pd.Index([f"S{number:04d}" for number in range(1, n + 1)], name="subject_id")
    age = rng.normal(people.age, people.age_sd)
    subjects = pd.DataFrame(
        {
            "label": people.index,
            "age": age.round(1),
            "sex": np.where(rng.random(n) < people.male, "male", "female"),
            "MMSE": np.minimum(rng.normal(people.mmse, people.mmse_sd).round(), 30),
            "site": [f"site{number}" for number in rng.integers(1, 9, n)],
            SIMULATED_COLUMN: "yes",
        },
        ids,
    )
    underlying = rng.normal(size=n)

    def deviation() -> np.ndarray:
        return SHARED_SEVERITY * underlying + np.sqrt(1 - SHARED_SEVERITY**2) * rng.normal(size=n)

    ageing = (age - 75) / 7  # roughly a z-score
    mri = _regional(rng, people.MRI.to_numpy() + deviation(), ageing, ATROPHY, level=0.005, spread=0.09)
    pet = _regional(rng, people.PET.to_numpy() + deviation(), ageing, HYPOMETABOLISM, level=1.2, spread=0.06)
    tau = deviation()
    abeta = -deviation()  # it falls with the disease
    ptau = TAU_CORRELATION * tau + np.sqrt(1 - TAU_CORRELATION**2) * rng.normal(size=n)
    csf = {
        "ABETA": _log_normal(people.ABETA.to_numpy(), spread=0.28, deviation=abeta),
        "TAU": _log_normal(people.TAU.to_numpy(), spread=0.45, deviation=tau),
        "PTAU": _log_normal(people.PTAU.to_numpy(), spread=0.48, deviation=ptau),
    }
    tables = {
        "MRI": mri.set_axis(ids),
        "PET": pet.set_axis(ids)[people.has_pet.to_numpy()],
        "CSF": pd.DataFrame(csf, ids)[people.has_csf.to_numpy()],
    }
    return SimulatedCohort(subjects.assign(**_follow_up(rng, people.index.to_numpy(), underlying)), tables)


def _follow_up(rng: np.random.Generator, labels: np.ndarray, underlying: np.ndarray) -> dict[str, np.ndarray]:
    """For MCI: whether they `converted`, and the `months` until then or until they were last seen.

    The more severe of pMCI convert sooner. sMCI leave at any visit, whatever their severity.
    """
    converts, is_mci = labels == "pMCI", np.isin(labels, ["pMCI", "sMCI"])
    speed = SHARED_SEVERITY * underlying + np.sqrt(1 - SHARED_SEVERITY**2) * rng.normal(size=len(labels))
    visits = np.where(
        converts, np.ceil(CONVERSION_VISITS * ndtr(-speed)), rng.integers(1, MOST_VISITS + 1, len(labels))
    )
    return {
        "months": np.where(is_mci, VISIT_MONTHS * visits, np.nan),
        "converted": np.where(is_mci, np.where(converts, "yes", "no"), np.array(None)),
    }


def _people(rng: np.random.Generator, fraction: float) -> pd.DataFrame:
    """Each subject's row of GROUPS, and which modalities they have, in random order."""
    counts = (GROUPS[["size", "both", "pet_only", "csf_only"]] * fraction).round().astype(int)
    people = GROUPS.loc[GROUPS.index.repeat(counts["size"])]
    rank = people.groupby(level=0).cumcount().to_numpy()
    _, both, pet_only, csf_only = counts.loc[people.index].to_numpy().T
    has_pet = rank < both + pet_only
    has_csf = (rank < both) | (~has_pet & (rank < both + pet_only + csf_only))
    return people.assign(has_pet=has_pet, has_csf=has_csf).iloc[rng.permutation(len(people))]


def _regional(
    rng: np.random.Generator,
    severity: np.ndarray,
    ageing: np.ndarray,
    worst_hit: tuple[str, ...],
    level: float,
    spread: float,
) -> pd.DataFrame:
    """Regions in left-right pairs. Disease lowers the `worst_hit` most; age and eight other factors move them all.

    `level` is a typical region's value, and `spread` turns the summed effects into a change in its logarithm.
    """

    def paired(values: np.ndarray) -> np.ndarray:
        return np.repeat(values, 2, axis=-1)

    names = pairs_by_vulnerability(worst_hit)
    n, pairs = len(severity), len(names)
    ranks = rng.permutation(pairs)
    # A pair's loss for each unit of severity falls off from 0.58 in the worst hit towards 0.03.
    vulnerability = paired(0.55 * np.exp(-ranks / 7) + 0.03)
    factors = rng.normal(size=(n, N_FACTORS)) @ paired(rng.normal(scale=0.2, size=(N_FACTORS, pairs)))
    # All regions share the subject's own level, and a loss with age.
    common = 0.35 * rng.normal(size=(n, 1)) - 0.25 * ageing[:, None]
    # Half of the noise's variance is shared by the two sides.
    noise = 0.45 * paired(rng.normal(size=(n, pairs))) + 0.45 * rng.normal(size=(n, 2 * pairs))
    typical = level * paired(np.exp(rng.normal(scale=2 * spread, size=pairs)))
    values = typical * np.exp(spread * (common + factors + noise - severity[:, None] * vulnerability))
    return pd.DataFrame(values, columns=[f"{names[rank]}_{side}" for rank in ranks for side in "LR"])[
        cerebral_regions()
    ]


def _log_normal(mean: np.ndarray, spread: float, deviation: np.ndarray) -> np.ndarray:
    """Values with this `mean`, from a standard normal `deviation`. `spread` is the SD of their logarithm."""
    return mean * np.exp(spread * deviation - spread**2 / 2)
