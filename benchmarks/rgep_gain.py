"""What GEP and R-GEP gain over PCA on simulated cohorts, with and without signal in the extra inputs."""

from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from viewalign.config.spectral import Spectral
from viewalign.core.features import Features
from viewalign.core.folds import Split, draw_folds
from viewalign.core.target import TwoClasses
from viewalign.evaluation.scorers.auc import auc
from viewalign.readers.connectomes import Connectomes
from viewalign.simulate.connectomes import simulate_connectome_cohort
from viewalign.spectral.embeddings import Embeddings
from viewalign.spectral.inputs import SpectralInputs
from viewalign.spectral.readout import ReadoutJob, SpectralTarget

SEEDS = 20
DEFAULTS = Spectral(primary="FA", secondary="connectomes")


def headline_auc(seed, secondary, supplementary, settings=DEFAULTS):
    cohort, matrices = simulate_connectome_cohort(seed, secondary, supplementary)
    fa, csf = map(Features.from_frame, cohort.modalities.values())
    inputs = SpectralInputs(fa, Connectomes(fa.subjects, matrices), csf)
    embeddings = list(inputs.unfused(settings.p))
    for r in settings.r:
        embeddings += inputs.fused(r, settings.p, settings.ridge, settings.lam, 0)
    y = (cohort.subjects.label == "diseased").to_numpy(int)
    job = ReadoutJob(
        SpectralTarget("disease", fa.subjects, fa.subjects, TwoClasses(y)), 1, Split(draw_folds(y, 10, [0]), 5, [0])
    )
    return pd.Series(
        {
            cell.method: np.mean([auc(y[fold.held_out], fold.prediction.scores) for fold in folds])
            for cell, folds in job.run([Embeddings(fa.subjects, embeddings)]).cells
            if cell.headline
        }
    )


if __name__ == "__main__":
    for secondary, supplementary in product([True, False], repeat=2):
        runs = pd.DataFrame(
            Parallel(-1)(delayed(headline_auc)(seed, secondary, supplementary) for seed in range(SEEDS))
        )
        gain = runs.sub(runs.PCA, axis=0)
        print(f"signal in connectomes: {secondary}, in CSF: {supplementary}")
        print(
            pd.DataFrame({"AUC": runs.mean(), "gain over PCA": gain.mean(), "its standard error": gain.sem()}).T.round(
                3
            )
        )
