"""Writes files whole or not at all, and tells when the package's own have changed."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path

from lightsout.toolchain.errors import Refused


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(f"cannot write {path}: {error.strerror}") from None


def check_writable(path: Path) -> None:
    """Refuse now what `write` would refuse after a long run, or after another file is written."""
    folder = path.resolve().parent
    if path.is_dir():
        raise Refused(f"cannot write {path}: it is a folder")
    if not folder.is_dir():
        raise Refused(f"cannot write {path}: there is no folder {path.parent}")
    if not os.access(path if path.exists() and not path.is_file() else folder, os.W_OK):
        raise Refused(f"cannot write {path}: permission denied")


def write_or_print(name: str, text: str) -> None:
    """Write to the file of that name, or to standard output for `-`."""
    if name == "-":
        print(text, end="", flush=True)
    else:
        write(Path(name), text)


def fingerprint(sources: Mapping[str, Sequence[str]], versions: object) -> str:
    """A hash of some versions, and of the files in each package that match its patterns."""
    digest = hashlib.sha256(repr(versions).encode())
    for package, patterns in sources.items():
        folder = Path(str(resources.files(f"lightsout.{package}")))
        for path in sorted(path for pattern in patterns for path in folder.glob(pattern)):
            digest.update(f"{package}/{path.relative_to(folder)}\0".encode() + path.read_bytes())
    return digest.hexdigest()
