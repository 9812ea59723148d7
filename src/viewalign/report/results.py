"""One task's results, in the forms that the report's sections need."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from viewalign.core.files import file_name
from viewalign.evaluation.metrics import fold_metrics
from viewalign.evaluation.records import predictions
from viewalign.evaluation.statistics import compare, intervals
from viewalign.report.outline import Outline


@dataclass(frozen=True)
class TaskResults:
    name: str
    outline: Outline
    runs: pd.DataFrame

    @cached_property
    def methods(self) -> list[str]:
        return self.runs.method.unique().tolist()

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return predictions(self.runs)

    @cached_property
    def by_fold(self) -> pd.DataFrame:
        return fold_metrics(self.predictions)

    @cached_property
    def intervals(self) -> pd.DataFrame:
        return intervals(self.predictions)

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """The primary method less each other one."""
        return compare(self.predictions, self.outline.primary, self.methods[1:]).set_index("method")

    def runs_of(self, method: str) -> pd.DataFrame:
        return self.runs[self.runs.method == method]

    def file(self, exhibit: str) -> str:
        return f"{exhibit}.{file_name(self.name)}"
