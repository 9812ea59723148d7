"""Reading a user's files again inside a job."""

from dataclasses import dataclass
from pathlib import Path

from viewalign.config.tables import SubjectsTable, TableModality
from viewalign.core.features import Features
from viewalign.readers.connectomes import Connectomes, read_connectomes
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import read_modality


@dataclass(frozen=True)
class TableJob:
    """The modality `name`, from its `source`. `contents` is the digest of the features that the plan found."""

    name: str
    source: TableModality
    subjects: SubjectsTable
    contents: str

    def run(self) -> Features:
        """Read the features."""
        return read_modality(self.name, self.source, Subjects.read(self.subjects)).features


@dataclass(frozen=True)
class ConnectomeFiles:
    """The `path` or pattern of some `subjects`' matrices. `contents` is the digest of what the plan found."""

    path: Path
    subjects: SubjectsTable
    contents: str

    def read(self) -> Connectomes:
        """Read the matrices."""
        return read_connectomes(self.path, Subjects.read(self.subjects))[0]
