"""Writes files whole or not at all."""

import os
from pathlib import Path

from lightsout.toolchain.errors import Refused


def write(path: Path, text: str) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_text(text, encoding="utf-8")
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.write_text(text, encoding="utf-8")
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Refused(f"cannot write {path}: {error.strerror}") from None


def write_or_print(name: str, text: str) -> None:
    """Write to the file of that name, or to standard output for `-`."""
    if name == "-":
        print(text, end="", flush=True)
    else:
        write(Path(name), text)
