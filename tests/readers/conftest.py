import pandas as pd
import pytest

from viewalign.config.tables import SubjectsTable, TableModality
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import read_modality


@pytest.fixture
def read(tmp_path):
    """Writes any `text` as the `file`, and reads that or a list of files as a modality, with its notes in `attrs`."""

    def read(text, subjects="subject_id,label\nA1,AD\nA2,NC\nA3,NC\n", file="table.csv", **settings):
        (tmp_path / "subjects.csv").write_text(subjects)
        if text is not None:
            (tmp_path / file).write_bytes(text if isinstance(text, bytes) else text.encode())
        cohort = Subjects.read(SubjectsTable(table=tmp_path / "subjects.csv"))
        files = [tmp_path / each for each in file] if isinstance(file, list) else tmp_path / file
        found = read_modality("CSF", TableModality(table=files, **settings), cohort)
        table = pd.DataFrame(found.features.values, found.subjects, found.feature_names)
        table.attrs["notes"] = " ".join(map(str, found.notes))
        return table

    return read
