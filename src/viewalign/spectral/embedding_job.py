"""The piece of work that embeds the subjects."""

from collections.abc import Mapping
from dataclasses import dataclass

from viewalign.config.spectral import Spectral
from viewalign.core.features import Features
from viewalign.readers.jobs import ConnectomeFiles
from viewalign.spectral.embeddings import Embeddings
from viewalign.spectral.inputs import SpectralInputs


@dataclass(frozen=True)
class EmbeddingJob:
    """The embeddings of one rank `r` of the secondary input, or those that have no rank.

    Attributes
    ----------
    primary, secondary, supplementary : the modalities' names, or the connectomes.
    ps, ridges, lams, seed : as in `gep_embeddings`.
    adjusters : as in `SpectralInputs`.
    """

    r: int | None
    primary: str
    secondary: str | ConnectomeFiles
    supplementary: str | None
    ps: list[int]
    ridges: list[float]
    lams: list[float]
    seed: int
    adjusters: Mapping[str, Features]

    @classmethod
    def all_of(
        cls, settings: Spectral, secondary: str | ConnectomeFiles, seed: int, adjusters: Mapping[str, Features]
    ) -> list["EmbeddingJob"]:
        """The jobs that `settings` call for. Each holds only what its result depends on."""
        primary, extra, ps = settings.primary, settings.supplementary, settings.p
        unfused = cls(None, primary, secondary, None, ps, [], [], 0, adjusters)
        fused = [
            cls(r, primary, secondary, extra, ps, settings.ridge, settings.lam, seed, adjusters) for r in settings.r
        ]
        return [unfused, *fused]

    @property
    def modalities(self) -> list[str]:
        """Those whose features it must be given."""
        return [name for name in (self.primary, self.secondary, self.supplementary) if isinstance(name, str)]

    def run(self, features: Mapping[str, Features]) -> Embeddings:
        """`features` has at least `modalities`."""
        inputs = SpectralInputs(
            features[self.primary],
            features[self.secondary] if isinstance(self.secondary, str) else self.secondary.read(),
            features[self.supplementary] if self.supplementary else None,
            self.adjusters,
        )
        if self.r is None:
            embeddings = inputs.unfused(self.ps)
        else:
            embeddings = inputs.fused(self.r, self.ps, self.ridges, self.lams, self.seed)
        return Embeddings(inputs.primary.subjects, list(embeddings))
