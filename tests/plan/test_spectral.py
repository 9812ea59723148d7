import numpy as np
import pandas as pd
import pytest

from support import edit_config
from viewalign.core.errors import InputError
from viewalign.orchestration.config_file import make_plan

IDS = [f"P{number:03d}" for number in range(60)]


def matrices():
    values = np.random.default_rng(0).integers(1, 50, (60, 6, 6)).astype(float)
    return values + values.swapaxes(1, 2)


def plan(study, **settings):
    edit_config(study, spectral={"primary": "MRI", "secondary": {"matrices": "all.npz"}} | settings)
    return make_plan(study).spectral


def spoilt(value):
    values = matrices()
    values[3, 0, 1] = value
    return values


@pytest.mark.parametrize(
    ("values", "settings", "message"),
    [
        (spoilt(500), {}, "'P003', is not symmetric: row 1, column 2"),
        (spoilt(np.nan), {}, "'P003', has nan in row 1, column 2"),
        (np.array([np.eye(2), np.eye(3)] * 30, dtype=object), {}, "ragged"),
        (matrices()[:, :5], {}, "not a square matrix"),
        (matrices()[:50], {}, "not 60 subjects"),
        (matrices(), {"p": [7]}, "p = 7 is too large.*at most 6"),
        (matrices(), {"r": [60]}, "r = 60 is too large"),
        (matrices(), {"supplementary": "CFS"}, "Did you mean 'CSF'"),
        (matrices(), {"target": "label"}, "'..' is not a number"),
    ],
)
def test_impossible_analyses_are_refused(study, values, settings, message):
    np.savez(study.parent / "all.npz", subject_id=IDS, matrices=values)
    with pytest.raises(InputError, match=message):
        plan(study, **settings)


def test_files_as_mrtrix_and_dipy_write_them_equal_the_npz(study):
    np.savez(study.parent / "all.npz", subject_id=IDS[::-1], matrices=matrices()[::-1])
    expected = plan(study)
    assert (expected.settings.p, expected.settings.r) == ([3, 5], [1, 5])
    (study.parent / "each").mkdir()
    for number, (subject, matrix) in enumerate(zip(IDS, matrices(), strict=True)):
        path = study.parent / f"each/{subject}"
        if number % 3:
            np.savetxt(
                f"{path}.csv", np.triu(matrix), delimiter=" ,"[number % 2], header="command_history: tck2connectome"
            )
        else:
            np.save(f"{path}.npy", matrix)
    found = plan(study, secondary={"matrices": "each/{subject}.*"})
    assert found.embeddings[0].secondary.contents == expected.embeddings[0].secondary.contents
    np.savetxt(study.parent / "each/P001.csv", np.ones((5, 5)))
    with pytest.raises(InputError, match=r"P001\.csv has 5 regions, but .* has 6"):
        plan(study, secondary={"matrices": "each/{subject}.*"})


@pytest.mark.parametrize("name", ["X10", "renamed"])
def test_a_target_that_is_also_an_input_is_refused(study, name):
    subjects, csf = (pd.read_csv(study.parent / file, index_col=0) for file in ("subjects.csv", "csf.csv"))
    subjects.assign(**{name: np.exp(csf.x10)}).to_csv(study.parent / "subjects.csv")
    with pytest.raises(InputError, match="also an input, as 'x10' of CSF"):
        plan(study, secondary="CSF", target=name)
