import pytest

from viewalign.config.loading import load_config
from viewalign.core.errors import InputError

MINIMAL = """
subjects: {table: subjects.csv}
modalities: {MRI: {table: mri.csv}}
tasks: {t: {positive: [AD], negative: [NC]}}
"""


def load(folder, text):
    (folder / "config.yaml").write_text(text)
    return load_config(folder / "config.yaml")


def test_defaults_are_the_papers_and_paths_start_from_the_config(tmp_path):
    config = load(tmp_path, MINIMAL)
    assert (config.evaluation.folds, config.evaluation.repeats, config.evaluation.inner_folds) == (10, None, 5)
    assert config.hypergraph.betas == [1e-3, 1e-2, 1e-1, 1]
    assert (config.results, config.subjects.table) == (tmp_path / "results", tmp_path / "subjects.csv")


def test_labels_stay_text_and_numbers_are_numbers(tmp_path):
    config = load(tmp_path, MINIMAL.replace("[AD]", "[yes, 010]").replace("[NC]", "NO") + "hypergraph: {betas: 1e-3}")
    assert (config.tasks["t"].positive, config.tasks["t"].negative) == (["yes", "010"], ["NO"])
    assert config.hypergraph.betas == [0.001]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MINIMAL + "evalution: {}", "unknown key 'evalution'. Did you mean 'evaluation'"),
        (MINIMAL + "evaluation: {fold: 3}", "evaluation: unknown key 'fold'. Did you mean 'folds'"),
        (MINIMAL.replace("table: mri", "tabel: mri"), "modalities.MRI: unknown key 'tabel'. Did you mean 'table'"),
        (MINIMAL + "evaluation: {folds: 1}", "evaluation.folds: .* 2"),
        (MINIMAL + "seed: 1\nseed: 2", "line 6.*'seed' appears twice"),
        (MINIMAL + "methods: [vahl, vahl]", "listed twice"),
        (MINIMAL + "\tseed: 1", "line 5: not valid YAML"),
        (MINIMAL.replace("MRI", "A+B"), r"has a '\+'"),
        (MINIMAL.replace("{table: subjects.csv}", "subjects.csv"), "subjects: expected keys with values"),
        ("subjects: {table: subjects.csv}", "modalities: this is required"),
        ("", "needs the keys"),
    ],
)
def test_faults_name_the_file_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"config.yaml.*{message}"):
        load(tmp_path, text)
