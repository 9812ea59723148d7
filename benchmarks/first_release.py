"""CPU time beside the first release, on that release's own starter study.

python benchmarks/first_release.py [starter] [fit] [protocol]
"""

import compileall
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import yaml

from processes import VIEWALIGN, measured

ROOT, RELEASE, TIMES = Path(__file__).parents[1], "0302f9d", 5
# The simulated AD and NC subjects' MRI and PET, of whom half lack the PET.
FIT = """
import time, pandas as pd
from threadpoolctl import threadpool_limits
from viewalign import VAHLPlus
subjects, mri, pet = (pd.read_csv(f"simulated/{name}.csv", index_col=0) for name in ("subjects", "mri", "pet"))
labels = subjects.label[subjects.label.isin(["AD", "NC"])][:400]
X = mri.join(pet.add_suffix("_pet")).loc[labels.index].to_numpy()
model = VAHLPlus({"MRI": slice(90), "PET": slice(90, 180)})
seconds = []
with threadpool_limits(1):
    for _ in range(8):
        start = time.process_time()
        model.fit(X, labels == "AD")
        seconds.append(time.process_time() - start)
print(sorted(seconds)[4])
"""


def show(work, seconds):
    then, now = seconds
    print(f"{work:32} {RELEASE} {then:8.2f} s   now {now:8.2f} s   ratio {now / then:.2f}", flush=True)


def run(studies, *arguments):
    return [measured([*VIEWALIGN, *arguments], folder, source).seconds for source, folder in studies.items()]


def starter(studies):
    run(studies, "run", "config.yaml")  # compiles the solvers
    for folder in studies.values():
        shutil.rmtree(folder / "results")
    show("the whole starter study", run(studies, "run", "config.yaml"))
    for work, command in (("a rerun with nothing to do", "run"), ("check", "check")):
        show(work, map(median, zip(*(run(studies, command, "config.yaml") for _ in range(TIMES)), strict=True)))


def fit(studies):
    for source, folder in studies.items():
        measured([sys.executable, "-P", "-c", FIT], folder, source)
    show("a vahl_plus fit, 400 x 180", [float((folder / "output.txt").read_text()) for folder in studies.values()])


def protocol(studies):
    for folder in studies.values():
        config = yaml.safe_load((folder / "config.yaml").read_text())
        del config["evaluation"], config["grids"]
        config["tasks"]["pMCI_vs_sMCI"] = {"positive": ["pMCI"], "negative": ["sMCI"]}
        (folder / "default.yaml").write_text(yaml.safe_dump(config | {"results": "default"}, sort_keys=False))
    show("the default protocol, two tasks", run(studies, "run", "default.yaml"))


with tempfile.TemporaryDirectory() as name:
    scratch = Path(name)
    archive = subprocess.run(
        ["git", "archive", "--prefix=release/", RELEASE], cwd=ROOT, capture_output=True, check=True
    )
    subprocess.run(["tar", "x"], input=archive.stdout, cwd=scratch, check=True)
    studies = {scratch / "release/src": scratch / "then", ROOT / "src": scratch / "now"}
    for source in studies:
        compileall.compile_dir(source, quiet=1)  # as installing does
    measured([*VIEWALIGN, "init", "then"], scratch, scratch / "release/src")
    shutil.copytree(scratch / "then", scratch / "now")
    for part in sys.argv[1:] or ["starter", "fit"]:
        {"starter": starter, "fit": fit, "protocol": protocol}[part](studies)
