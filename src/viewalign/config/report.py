"""The config's section for the report."""

from pydantic import Field

from viewalign.config.fields import Section, Several, TableLocation


class Report(Section):
    """What the report shows. Nothing here changes a model or a metric."""

    describe: Several[str] = Field(default=[])
    """More variables for Table 1: columns of the subjects table, or features."""
    display_names: TableLocation | None = None
    """A table with the columns `feature` and `name`, which gives features and variables the names to show."""
