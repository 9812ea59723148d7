"""Reading a user's files again inside a job."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from viewalign.config.tables import SubjectsTable, TableModality
from viewalign.core.digests import digest
from viewalign.core.errors import changed_meanwhile
from viewalign.core.features import Features
from viewalign.readers.connectomes import Connectomes, read_connectomes
from viewalign.readers.subjects import Subjects
from viewalign.readers.tabular import read_modality


@dataclass(frozen=True)
class TableJob:
    """The modality `name`, as `read_modality` reads it. `contents` is the digest of what the plan found."""

    name: str
    source: TableModality
    subjects: SubjectsTable
    reserved: Sequence[str]
    contents: str

    def run(self) -> Features:
        """Read the features."""
        features = read_modality(self.name, self.source, Subjects.read(self.subjects), self.reserved).features
        if digest(features) != self.contents:
            raise changed_meanwhile(self.source.table)
        return features


@dataclass(frozen=True)
class ConnectomeFiles:
    """Some `subjects`' matrices, as `read_connectomes` reads them. `contents` is the digest of what the plan found."""

    path: Path
    variable: str | None
    subjects: SubjectsTable
    contents: str

    def read(self) -> Connectomes:
        """Read the matrices."""
        connectomes, _ = read_connectomes(self.path, Subjects.read(self.subjects), self.variable)
        if digest(connectomes) != self.contents:
            raise changed_meanwhile(self.path)
        return connectomes
