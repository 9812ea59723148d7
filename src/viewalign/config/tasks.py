"""The config's sections for tasks: one for each kind of outcome."""

from viewalign.config.fields import Section, Several


class Task(Section):
    """A diagnosis of two classes."""

    positive: Several[str]
    """The labels that count as cases."""
    negative: Several[str]
    """The labels that count as controls."""

    @property
    def labels(self) -> list[str]:
        """Every label that it names."""
        return self.positive + self.negative

    @property
    def class_names(self) -> list[str]:
        """What predictions call the controls, and the cases."""
        return ["/".join(self.negative), "/".join(self.positive)]
