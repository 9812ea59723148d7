"""A study's result in a few sentences, for the top of the report and for the terminal."""

from dataclasses import dataclass

SIMULATED = "Simulated data: these figures say nothing about real patients."


@dataclass(frozen=True)
class Conclusion:
    """One of the `answers` for each task, the `warnings` about them, and for a lone task its `added_values`."""

    simulated: bool
    answers: list[str]
    added_values: list[str]
    warnings: list[str]
