"""What GEP and R-GEP gain over PCA on simulated cohorts, with and without signal in the extra views."""

from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from cohorts import features_of
from viewalign.config.spectral import Spectral
from viewalign.core.folds import Split, draw_folds
from viewalign.evaluation.metrics import auc
from viewalign.readers.connectomes import Connectomes
from viewalign.simulate.connectomes import simulate_connectome_cohort
from viewalign.spectral.readout import cross_validate_readout
from viewalign.spectral.views import SpectralViews

SEEDS = 20
DEFAULTS = Spectral(primary="FA", secondary="connectomes")


def headline_auc(seed, secondary, supplementary, settings=DEFAULTS):
    cohort, matrices = simulate_connectome_cohort(seed, secondary, supplementary)
    fa, csf = map(features_of, cohort.modalities.values())
    views = SpectralViews(fa, Connectomes(fa.subjects, matrices), csf)
    embeddings = list(views.unfused(settings.p))
    for r in settings.r:
        embeddings += views.fused(r, settings.p, settings.ridge, settings.lam, 0)
    y = (cohort.subjects.label == "diseased").to_numpy(int)
    records = pd.DataFrame(cross_validate_readout(embeddings, y, True, Split(draw_folds(y, 10, [0]), 5, [0]))).query(
        "headline"
    )
    records["AUC"] = [
        float(auc(y[rows], np.array(score))) for rows, score in zip(records.rows, records.score, strict=True)
    ]
    return records.groupby("method", sort=False).AUC.mean()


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
