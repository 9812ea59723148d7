"""The jobs that take images to features."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from zlib import crc32

from viewalign.core.files import file_name
from viewalign.orchestration import costs
from viewalign.orchestration.file_digests import FileDigests
from viewalign.orchestration.fingerprint import digest
from viewalign.orchestration.paths import ANATOMY, FEATURES, FILE_DIGESTS, SCAN_BATCH, SCAN_COUNTS, SCAN_PET, SCAN_T1
from viewalign.orchestration.stage import Stage
from viewalign.plan.images import ImagePlan
from viewalign.plan.study import Plan

BATCHES = 4  # fixed, so that a new subject moves nobody to another batch


class ImageJobs:
    def __init__(self, plan: Plan, base: costs.Cost) -> None:
        resolution = plan.config.registration.resolution
        everyone = sum(len(images.scans) for cohort in plan.cohorts.values() for images in cohort.images.values())
        self.t1 = Stage("t1", SCAN_T1, costs.raw_t1(base, resolution))
        self.pet = Stage("pet", SCAN_PET, costs.raw_pet(base, resolution))
        self.template_scans = Stage("template_scans", SCAN_BATCH, costs.scans(base, everyone // BATCHES))
        self.qc = Stage("qc", SCAN_COUNTS, costs.summary(base, 300 * everyone))
        self.image_features = Stage("image_features", FEATURES, costs.summary(base, 300 * everyone))

        self._registration = plan.config.registration
        self._digests = FileDigests(plan.config.results / FILE_DIGESTS)
        records = {}
        plans = {
            name + suffix: replace(images, anatomy=images.anatomy and images.anatomy + suffix)
            for suffix, cohort in plan.cohorts.items()
            for name, images in cohort.images.items()
        }
        for name, images in plans.items():
            raw = images.source.space == "native"
            records[name] = self._add_raw(name, images) if raw else self._add_batches(name, images)
            self.image_features.add(
                {"modality": file_name(name)},
                {"records": records[name]},
                name=name,
                atlas=images.recipe.atlas,
                accepted=images.accepted,
                icv=images.icv,
            )
        if records:
            self.qc.add(
                {},
                {"records": [path for paths in records.values() for path in paths]},
                records=records,
                excluded={name: images.excluded for name, images in plans.items()},
                accepted={name: images.accepted for name, images in plans.items()},
                icv={name: images.icv for name, images in plans.items()},
                labels={
                    subject: label
                    for cohort in plan.cohorts.values()
                    for subject, label in zip(
                        cohort.subjects.ids.tolist(), cohort.subjects.labels.tolist(), strict=True
                    )
                },
                simulated=plan.cohort.subjects.simulated,
            )
        self._digests.save()

    def _contents(self, images: ImagePlan, *paths: Path | None) -> list[str]:
        files = (*paths, images.recipe.atlas.image, images.recipe.reference)
        return [self._digests.of(path) for path in files if isinstance(path, Path)]

    def _add_raw(self, name: str, images: ImagePlan) -> list[str]:
        outputs = []
        for subject, path in images.scans.items():
            wildcards = {"modality": file_name(name), "subject": file_name(subject)}
            scan = {"subject": subject, "path": path, "recipe": images.recipe}
            if images.anatomy:
                anatomy = ANATOMY.format(modality=file_name(images.anatomy), subject=file_name(subject))
                outputs.append(
                    self.pet.add(wildcards, {"anatomy": anatomy}, **scan, contents=self._contents(images, path))
                )
            else:
                mask = images.masks.get(subject)
                contents = self._contents(images, path, mask, self._registration.template)
                outputs.append(
                    self.t1.add(wildcards, {}, **scan, mask=mask, registration=self._registration, contents=contents)
                )
        return outputs

    def _add_batches(self, name: str, images: ImagePlan) -> list[str]:
        method = digest(images.recipe, self.template_scans.code)
        batches: dict[int, dict[str, tuple[Path, str]]] = defaultdict(dict)
        for subject, path in images.scans.items():
            key = digest(method, subject, path, self._contents(images, path))
            batches[crc32(subject.encode()) % BATCHES][subject] = path, key
        return [
            self.template_scans.add(
                {"modality": file_name(name), "batch": batch}, {}, scans=scans, recipe=images.recipe
            )
            for batch, scans in sorted(batches.items())
        ]
