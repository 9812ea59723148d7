"""The jobs of the spectral analysis."""

from viewalign.core.files import file_name
from viewalign.orchestration import costs
from viewalign.orchestration.paths import EMBEDDINGS, READOUT, SPECTRAL_DIGEST, features_of
from viewalign.orchestration.stage import Stage
from viewalign.plan.spectral import SpectralPlan
from viewalign.plan.study import Plan


class SpectralJobs:
    def __init__(self, plan: Plan, base: costs.Cost) -> None:
        settings = plan.config.spectral
        count = len(settings.p) * len(settings.ridge) * len(settings.lam) if settings else 0
        cost = costs.embeddings(base, plan.cohort.size[0], count)
        self.embed = Stage("embed", EMBEDDINGS, cost)
        self.readout = Stage("readout", READOUT, cost)
        self.spectral_summary = Stage("spectral_summary", SPECTRAL_DIGEST, cost)
        if plan.spectral:
            self._add(plan, plan.spectral)

    def _add(self, plan: Plan, spectral: SpectralPlan) -> None:
        config, settings = plan.config, spectral.settings
        views = {
            role: features_of(name)
            for role in ("primary", "secondary", "supplementary")
            if isinstance(name := getattr(settings, role), str)
        }
        shared = {
            "ps": settings.p,
            "secondary": settings.secondary,
            "contents": spectral.connectomes,
            "subjects": config.subjects,
            "nuisance": plan.cohort.nuisance,
        }
        self.embed.add(
            {"rank": "unfused"}, {role: views[role] for role in views if role != "supplementary"}, r=None, **shared
        )
        for r in settings.r:
            self.embed.add(
                {"rank": f"r{r}"}, views, r=r, ridges=settings.ridge, lams=settings.lam, seed=config.seed, **shared
            )
        embeddings = {"embeddings": self.embed.outputs}
        for target in spectral.targets:
            for repeat, split in target.splits.items():
                self.readout.add(
                    {"task": file_name(target.name), "repeat": repeat},
                    embeddings,
                    run={"target": target.name, "repeat": repeat, "classify": target.classify},
                    subjects=target.subjects,
                    y=target.y,
                    split=split,
                )
        self.spectral_summary.add(
            {},
            embeddings | {"runs": self.readout.outputs, "primary": views["primary"]},
            atlas=plan.atlases.get(settings.primary),
        )
