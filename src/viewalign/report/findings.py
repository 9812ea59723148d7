"""All that the report is made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from viewalign.evaluation.results import ExternalSummary, TaskSummary
from viewalign.imaging.checks.table import ScanCounts
from viewalign.prediction.results import FeatureWeights
from viewalign.report.answer import added_value_sentences, answer_sentences, answer_table
from viewalign.report.cautions import cautions, image_cautions
from viewalign.report.conclusion import Conclusion
from viewalign.report.exhibit import Exhibit
from viewalign.report.outline import Outline
from viewalign.spectral.results import SpectralSummary


@dataclass(frozen=True)
class Findings:
    """All that the report shows. A part that did not run is empty, or None."""

    outline: Outline
    tasks: Sequence[TaskSummary]
    weights: Sequence[FeatureWeights]
    external: Sequence[ExternalSummary]
    scans: ScanCounts | None
    spectral: SpectralSummary | None

    @property
    def answer(self) -> Exhibit:
        """The table that the report opens with."""
        return answer_table(self.tasks, self.external)

    @property
    def conclusion(self) -> Conclusion:
        """The answer in sentences."""
        found = [text for task in self.tasks for text in cautions(task, self.external)]
        added = added_value_sentences(self.tasks[0], singly=True)
        return Conclusion(
            simulated=self.outline.simulated,
            answers=[f"{task.name}: {' '.join(answer_sentences(task, self.external))}" for task in self.tasks],
            added_values=added if len(self.tasks) == 1 else [],  # those of several tasks would bury the answers
            warnings=found + image_cautions(self.scans.table) if self.scans else found,
        )

    @property
    def warnings(self) -> list[str]:
        """The sentences that stand beside the answer: on the results, and then on the data."""
        return self.conclusion.warnings + self.outline.notes
