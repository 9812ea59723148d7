import pytest

from viewalign.core.errors import InputError
from viewalign.imaging.checks import check_table
from viewalign.imaging.gather import gather_features
from viewalign.imaging.record import ScanRecord


def test_volumes_are_divided_by_each_subjects_own_intracranial_volume():
    records = {"a": ScanRecord([10.0, 20.0]), "b": ScanRecord([10.0, 20.0])}
    features = gather_features("MRI", records, ["x", "y"], [], {"b": 200, "a": 100})
    assert features.values.tolist() == [[0.1, 0.2], [0.05, 0.1]]


def test_only_a_measured_scan_can_be_accepted():
    doubtful, unreadable = ScanRecord([1.0], failure="poor match"), ScanRecord(failure="damaged")
    assert gather_features("MRI", {"a": doubtful}, ["x"], ["a"], None).values.tolist() == [[1]]
    for record, accepted in ((doubtful, []), (unreadable, ["a"])):
        with pytest.raises(InputError, match=f"a: {record.failure}"):
            gather_features("MRI", {"a": record}, ["x"], accepted, None)


def test_one_scan_filed_under_two_subjects_is_flagged():
    records = {"a": ScanRecord([1.0]), "b": ScanRecord([2.0]), "c": ScanRecord([1.0])}
    table = check_table({"PET": records}, {"PET": []}, {"PET": []}, {"PET": None})
    assert table.set_index("subject_id").status.to_dict() == {"a": "flagged", "b": "passed", "c": "flagged"}
