"""Which column, if any, says where each subject was measured."""

import re

from viewalign.config.schema import Config
from viewalign.readers.cells import name_key

SITE = re.compile(r"(.*[_.-])?(site|centre|center|scanner)[_.-]?(id|no|nr|number|code|name|model)?")


def site_columns(config: Config) -> list[str]:
    """Those that the config calls the site, and then those that it uses and that are plainly named as one."""
    stated = [name for name in (config.subjects.site, config.harmonize and config.harmonize.site) if name]
    used = [config.evaluation.group or "", *config.regress_out, *config.subgroups, *config.covariates]
    return list(dict.fromkeys([*stated, *(name for name in used if SITE.fullmatch(name_key(name)))]))
