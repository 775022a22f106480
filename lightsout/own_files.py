"""Writes into a folder without touching any file that is not ours.

A folder that we write to gets a mark: a list of our files there, each with its hash. A file is ours
to replace or remove only while it is on that list, unchanged.
"""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from lightsout import files
from lightsout.toolchain.errors import Refused

MARK = ".lightsout.json"


def write(folder: Path, texts: Mapping[str, str]) -> None:
    """Write some files, or refuse before any is touched."""
    ours = _listed(folder)
    hashes = {name: _hash(text.encode()) for name, text in texts.items()}
    for name in texts:
        path = folder / name
        if path.exists() and _hash(path.read_bytes()) not in (hashes[name], ours.get(name)):
            raise Refused(f"{path} was not written by lightsout, or was changed: move it away")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        files.write(folder / name, text)
    files.write(folder / MARK, json.dumps(ours | hashes, indent=1))


def _listed(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / MARK).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
