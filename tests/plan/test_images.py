import pytest

from support import write_image_study
from viewalign.core.errors import InputError
from viewalign.orchestration.config_file import make_plan


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"reference": "Bak"}, "no region 'Bak'. Did you mean 'Back'"),
        ({"reference": None}, "PET needs `reference:`"),
        ({"reference": "pons.nii"}, "pons.nii: cannot be read"),
        ({"space": "native"}, "needs a modality of kind t1"),
        ({"kind": "fa"}, "reference is only for kind pet"),
        ({"kind": "gm_map"}, "does not say whether it is modulated"),
        ({"kind": "t1"}, "needs `space: native`"),
        ({"images": "pet/P000.nii.gz"}, "needs {subject}"),
        ({"exclude_subjects": ["P0O1"]}, "'P0O1' is not a subject"),
    ],
)
def test_impossible_image_settings_are_refused(tmp_path, settings, message):
    with pytest.raises(InputError, match=f"modalities.PET: .*{message}"):
        make_plan(write_image_study(tmp_path, **settings))


def test_a_file_that_is_no_image_is_named_before_any_work_unless_excluded(tmp_path):
    for excluded in ([], ["P003"]):
        config = write_image_study(tmp_path, exclude_subjects=excluded)
        (tmp_path / "pet/P003.nii.gz").write_text("<html>Access denied</html>")
        if excluded:
            assert len(make_plan(config).cohort.images["PET"].scans) == 29
        else:
            with pytest.raises(InputError, match=r"P003: .*P003\.nii\.gz: cannot be read"):
                make_plan(config)
