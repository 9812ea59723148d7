import subprocess
import sys

MANY_AT_ONCE = """
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import forkserver
from viewalign.orchestration.forking import run_forked

forkserver.set_forkserver_preload(["viewalign.orchestration.forking", "pkgutil"])
sys.setswitchinterval(1e-6)
with ThreadPoolExecutor(8) as pool:
    print(*pool.map(run_forked, ["good.py", "bad.py"] * 100, [1] * 200))
"""


def test_jobs_that_start_and_end_together_each_give_their_own_status(tmp_path):
    (tmp_path / "good.py").write_text("")
    (tmp_path / "bad.py").write_text("raise SystemExit(3)")
    done = subprocess.run([sys.executable, "-c", MANY_AT_ONCE], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout.split() == ["0", "3"] * 100, done.stderr
