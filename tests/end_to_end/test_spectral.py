import nibabel as nib
import numpy as np
import pandas as pd
import yaml

from support import block_atlas, edit_config, read_tsv, run_workflow, write_image_study


def test_both_tables_the_headline_and_the_maps(tmp_path):
    config = write_image_study(tmp_path, reference="none")
    subjects = pd.read_csv(tmp_path / "subjects.csv")
    subjects.assign(memory=np.arange(60) % 7).to_csv(tmp_path / "subjects.csv", index=False)
    modalities = yaml.safe_load(config.read_text())["modalities"] | {"CSF": {"table": "csf.csv"}}
    spectral = {"primary": "PET", "secondary": "CSF", "supplementary": "MRI", "target": "memory", "p": [2, 3]}
    edit_config(config, modalities=modalities, spectral=spectral)
    run_workflow(config)

    tables = tmp_path / "results/spectral/tables"
    for name in ("classification", "regression"):
        assert read_tsv(tables / f"{name}.tsv").method.value_counts(sort=False).to_dict() == {
            "Baseline": 1,
            "PCA": 2,
            "PCA-avg": 2,
            "GEP": 2,
            "R-GEP": 2,
        }
    scored = read_tsv(tables / "predictions.tsv").query("target == 'AD_vs_NC' and method == 'R-GEP'")
    assert len(scored) == 30
    accuracy = ((scored.score > 0) == scored.y_true).mean()
    headline = read_tsv(tables / "headline.tsv").set_index(["target", "method", "metric"])["mean"]
    np.testing.assert_allclose(headline["AD_vs_NC", "R-GEP", "ACC"], accuracy)
    weights = read_tsv(tables / "sensitivity.AD_vs_NC.tsv").set_index("feature")["R-GEP"]
    painted = nib.load(tables / "sensitivity.AD_vs_NC.R-GEP.nii.gz").get_fdata()
    np.testing.assert_allclose(painted[block_atlas() == 2], weights["Right"], rtol=1e-6)
    assert (tmp_path / "results/figures/spectral.weights.AD_vs_NC.brain.svg").exists()
