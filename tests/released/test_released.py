"""What users stored with a released version still opens, and means the same. Never rewrite these samples."""

from pathlib import Path

import pandas as pd

from support import read_tsv
from viewalign.config.loading import load_config
from viewalign.prediction.model_file import load_model
from viewalign.prediction.predict import predict

FORMAT_1 = Path(__file__).with_name("format1")


def test_a_format_1_model_gives_the_scores_that_it_gave():
    frozen = load_model(FORMAT_1 / "model.npz")
    table, _ = predict(
        frozen, {"MRI": FORMAT_1 / "mri.csv"}, {"PET": FORMAT_1 / "{subject}.nii.gz"}, FORMAT_1 / "subjects.csv"
    )
    expected = read_tsv(FORMAT_1 / "scores.tsv").drop(columns="out_of_range_features")
    pd.testing.assert_frame_equal(table[expected.columns], expected, check_dtype=False, atol=1e-6)


def test_a_first_release_config_opens():
    config = load_config(FORMAT_1 / "config.yaml")
    assert config.regress_out == ["age", "sex"] and config.external.modalities["PET"].reference == ["Back"]
