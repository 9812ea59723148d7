"""The config's section for removing the differences between sites."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from viewalign.config.fields import Section, as_list


class Harmonize(Section):
    """ComBat, fitted on training subjects."""

    site: str
    """The subjects table's column of sites or scanners."""
    keep: Annotated[list[str], BeforeValidator(as_list)] = Field(default=[])
    """Columns, such as age and sex, whose effects are told apart from the sites' and stay in the features."""
