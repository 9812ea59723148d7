"""Simulated studies with no disease signal, in which something else goes along with the diagnosis.

Each design takes a random generator, and gives the arguments of `run_study`: subjects, modalities and settings.
"""

import numpy as np
import pandas as pd

SIZE = 300
IDS = pd.Index([f"S{number:03d}" for number in range(SIZE)], name="subject_id")
CASE = np.arange(SIZE) % 2 == 0
PERSON = np.arange(SIZE) % (SIZE // 3)
TASKS = {
    "two_classes": {"positive": "AD", "negative": "NC"},
    "classes": {"classes": ["NC", "MCI", "AD"]},
    "numeric": {"target": "memory"},
    "time_to_event": {"time": "years", "event": "dementia", "horizons": [2]},
}


def other_outcomes(rng):
    """The columns of the other TASKS. They go along with CASE, and are the same in all of a person's rows."""
    severity = np.where(CASE, 0.9, -0.9) + rng.normal(0, 0.45, SIZE)[PERSON]
    onset, last_seen = rng.exponential(2, SIZE)[PERSON] * np.exp(-1.5 * severity), rng.uniform(0, 8, SIZE)[PERSON]
    return {
        "label": np.array(["NC", "MCI", "AD"])[np.digitize(severity, [-0.7, 0.7])],
        "memory": 25 - 3 * severity,
        "years": np.minimum(onset, last_seen),
        "dementia": onset < last_seen,
    }


def subjects(**columns):
    return pd.DataFrame({"label": np.where(CASE, "AD", "NC"), **columns}, IDS)


def table(values):
    return pd.DataFrame(values, IDS).add_prefix("f")


def noise(rng, width=15):
    return rng.normal(size=(SIZE, width))


def skewed_sites(rng):
    """Four sites, in which cases make up from a tenth to nine tenths."""
    shares = np.array([0.05, 0.15, 0.35, 0.45])
    return np.where(CASE, rng.choice(4, SIZE, p=shares), rng.choice(4, SIZE, p=shares[::-1]))


def blanked(rng, values, in_cases, in_controls):
    return np.where(rng.random(values.shape) < np.where(CASE[:, None], in_cases, in_controls), np.nan, values)


def age_in_discrete_features(rng):
    age = rng.normal(70 + 7 * CASE, 5)
    return subjects(age=age), {"genes": table(rng.binomial(2, 0.25, (SIZE, 6)))}, {"regress_out": ["age"]}


def age_with_a_curved_effect(rng):
    age = rng.normal(70 + 7 * CASE, 5)
    atrophy = np.exp((age[:, None] - 73) / 6)
    return subjects(age=age), {"MRI": table(noise(rng) - atrophy)}, {"regress_out": ["age"]}


def site_in_capped_features(rng):
    assays = np.minimum(np.exp(noise(rng)), 1.5)
    return subjects(site=skewed_sites(rng)), {"assays": table(assays)}, {"regress_out": ["site"]}


def scanner_offset(rng):
    site = skewed_sites(rng)
    scans = noise(rng) * (1 + 0.3 * site[:, None]) + rng.normal(size=(4, 15))[site]
    return subjects(site=site), {"MRI": table(scans)}, {"subgroups": ["site"]}


def site_harmonised(rng):
    people, modalities, _ = scanner_offset(rng)
    return people, modalities | {"ratings": table(rng.poisson(1, (SIZE, 4)))}, {"harmonize": {"site": "site"}}


def blank_block(rng):
    values = noise(rng, 30)
    values[:, 15:] += blanked(rng, np.zeros((SIZE, 1)), 0.8, 0.2)
    return subjects(), {"MRI": table(values)}, {}


def blank_at_random(rng):
    """Half of the columns are more often blank in cases, and the others in controls."""
    rates = np.resize([0.3, 0.1], 40)
    return subjects(), {"proteins": table(blanked(rng, noise(rng, 40), rates, 0.4 - rates))}, {}


def one_blank_column(rng):
    """One rating among others, with scattered gaps throughout."""
    values = blanked(rng, rng.binomial(1, 0.5, (SIZE, 25)).astype(float), 0.05, 0.05)
    values[:, :1] = blanked(rng, values[:, :1], 0.7, 0.1)
    return subjects(), {"ratings": table(values)}, {}


def missing_modality(rng):
    pet = table(noise(rng) + blanked(rng, np.zeros((SIZE, 1)), 0.2, 0.8)).dropna()
    return subjects(), {"MRI": table(noise(rng)), "PET": pet}, {}


def unmarked_visits(rng):
    return subjects(), {"MRI": table(noise(rng)[PERSON] + 0.3 * noise(rng))}, {}


def visits(rng):
    return subjects(RID=PERSON), *unmarked_visits(rng)[1:]


def copies(rng):
    return subjects(), {"MRI": table(noise(rng)[PERSON])}, {}


DESIGNS = {
    design.__name__: design
    for design in (
        *(age_in_discrete_features, age_with_a_curved_effect, site_in_capped_features, site_harmonised),
        *(blank_block, blank_at_random, one_blank_column, missing_modality),
        *(visits, copies, unmarked_visits, scanner_offset),
    )
}
