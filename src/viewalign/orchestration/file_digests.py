"""Digests of large input files, remembered so that a run with nothing to do reads none of them."""

import json
from pathlib import Path

from viewalign.core.files import file_digest, write_text


class FileDigests:
    """`store` is the file in which they are remembered."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._stored: dict[str, list] = json.loads(store.read_bytes()) if store.exists() else {}
        self._current: dict[str, list] = {}

    def of(self, path: Path) -> str:
        """The digest of a file's contents."""
        status = path.stat()
        # `cp -p` and unzip can bring back an old modification time, but never an old change time.
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        *known, digest = self._current.get(str(path)) or self._stored.get(str(path), [""])
        if known != stamp:
            digest = file_digest(path)
        self._current[str(path)] = [*stamp, digest]
        return digest

    def save(self) -> None:
        """Remember those that were asked for."""
        if self._current != self._stored:
            write_text(json.dumps(self._current), self._store)
