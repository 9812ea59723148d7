import pandas as pd
import pytest

from viewalign.core.files import file_name, replacing, rewriting, unguard, write_tsv


def test_names_become_distinct_single_path_components():
    names = ["../x", "..", "a b", "a~20b", "$(x)", "{a}", "-rf", "a'b", "50%"]
    encoded = [file_name(name) for name in names]
    assert len(set(encoded)) == len(names)
    assert not set("".join(encoded)) & set("/ $(){}'%") and not any(name[0] in ".-" for name in encoded)
    assert file_name("AD_vs_NC-2.1") == "AD_vs_NC-2.1"


def test_formulas_stay_text_in_a_spreadsheet(tmp_path):
    write_tsv(pd.DataFrame({"@id": ["=cmd()", "-7", "0506"], "v": [-1.5, 2, 3]}), tmp_path / "t.tsv")
    assert (tmp_path / "t.tsv").read_text() == "'@id\tv\n'=cmd()\t-1.5\n-7\t2.0\n0506\t3.0\n"
    assert (unguard("'=cmd()"), unguard("'t Hooft")) == ("=cmd()", "'t Hooft")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="disk full"), replacing(tmp_path / "file") as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_rewriting_a_folder_clears_only_its_own_old_files(tmp_path):
    for name in ("old.svg", "new.svg"):
        with rewriting(tmp_path):
            (tmp_path / name).touch()
        (tmp_path / "mine.svg").touch()
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == ["mine.svg", "new.svg"]
