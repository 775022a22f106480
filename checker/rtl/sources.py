"""Copies someone's Verilog files under names of our own, so that theirs reach no tool."""

import os
import re
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lightsout.toolchain.errors import Refused
from lightsout.toolchain.text import decode

MAX_BYTES = 16_000_000
"""For all of a design's files together."""

IDENTIFIER = r"[A-Za-z_][A-Za-z0-9_$]*"
_DEFINES = "defines.svh"
_INCLUDE = re.compile(r'`include(?=\s*")')
_LEXEME = re.compile(
    r'//[^\n]*|/\*.*?\*/|\\\S+|(?P<use>`include\s*|\$readmem[bh]\s*\(\s*)?"(?P<text>(?:\\.|[^"\\\n])*)"',
    re.DOTALL,
)


@dataclass(frozen=True)
class Sources:
    """A design as the command line gives it. The file `-` is standard input."""

    files: Sequence[Path]
    top: str | None = None
    include_dirs: Sequence[Path] = ()
    defines: Sequence[str] = ()  # NAME or NAME=VALUE
    ports: Mapping[str, str] = field(default_factory=dict)  # our name: theirs
    confined_to: Sequence[Path] | None = None  # the only files and folders that it may read

    def check_within(self, path: Path) -> None:
        """Refuse a file that is someone else's, by whatever path or link it is reached."""
        if self.confined_to is not None:
            real = Path(os.path.realpath(path))
            if not any(real.is_relative_to(os.path.realpath(own)) for own in self.confined_to):
                raise Refused(f"{shown(path)} lies outside the submission")


@dataclass
class Copies:
    """Plain UTF-8 copies of the sources, and of the files that they name, by our names."""

    texts: dict[str, str] = field(default_factory=dict)
    origins: dict[str, str] = field(default_factory=dict)  # what to call each in a message
    units: list[str] = field(default_factory=list)  # the ones to compile, in order
    data: set[str] = field(default_factory=set)  # the ones that are not Verilog
    verbatim: bool = True  # whether a simulator can be given the originals instead
    old_keywords: bool = False  # whether the .v files use SystemVerilog's keywords as names
    confined: bool = False  # whether no tool may look for further files

    @property
    def nested(self) -> bool:
        """Whether any file is there only because another names it."""
        return len(self.texts) > len(self.units)

    def code(self) -> str:
        """All the Verilog, without comments and strings."""
        return "\n".join(bare(text) for name, text in self.texts.items() if name not in self.data)

    def restore(self, message: str) -> str:
        """A message about the copies, as one about the originals."""
        pattern = rf"\b(?:lightsout_\d+\.\w+|{_DEFINES})\b"
        return re.sub(pattern, lambda name: self.origins.get(name[0], name[0]), message)


def bare(text: str) -> str:
    """Verilog without comments and strings."""
    return _LEXEME.sub(lambda found: found[0] if found[0][0] == "\\" else " ", text)


def shown(name: object) -> str:
    """A name that is safe to print."""
    return str(name) if str(name).isprintable() else repr(str(name))


def copy_text(verilog: str, origin: str) -> Copies:
    """Verilog that needs no other file."""
    name = "lightsout_0.v"
    return Copies({name: verilog}, {name: origin}, [name], verbatim=False)


def copy_files(sources: Sources) -> Copies:
    """Read the sources, and refuse those that are missing, empty, binary or too large."""
    copier = _Copier(sources)
    copies = copier.copies
    given = dict.fromkeys(copier.copy(Path(path)) for path in sources.files)
    for name in given:
        if not copies.texts[name].strip():
            raise Refused(f"{copies.origins[name]} is empty")
    units = [name for name in given if name not in copier.included] or list(given)
    copies.units = _in_order({name: bare(copies.texts[name]) for name in units})
    copies.verbatim &= copies.units == list(given) and len(given) == len(sources.files)
    if sources.defines:
        copies.texts[_DEFINES] = "".join(map(_definition, sources.defines))
        copies.origins[_DEFINES] = "-D"
        copies.units.insert(0, _DEFINES)
    return copies


def check_options(sources: Sources) -> None:
    """Refuse a bad `-I` or `-D`."""
    for folder in sources.include_dirs:
        if not Path(folder).is_dir():
            raise Refused(f"the include folder {shown(folder)} does not exist")
    for define in sources.defines:
        _definition(define)


def _in_order(codes: Mapping[str, str]) -> list[str]:
    """Headers first, and each package before its users."""
    homes = {p: n for n, code in codes.items() for p in re.findall(r"\bpackage\s+(\w+)", code)}
    order: dict[str, None] = {}

    def add(name: str, waiting: frozenset[str]) -> None:
        if name not in order and name not in waiting:
            for package in re.findall(r"\b(\w+)\s*::", codes[name]):
                add(homes.get(package, name), waiting | {name})
            order[name] = None

    for name in sorted(codes, key=lambda n: ("endmodule" in codes[n], "endpackage" in codes[n])):
        add(name, frozenset())
    return list(order)


def _definition(define: str) -> str:
    name, equals, value = define.partition("=")
    if not re.fullmatch(IDENTIFIER, name) or not value.isprintable() or value.endswith("\\"):
        raise Refused(f"-D takes NAME or NAME=VALUE, not {define!r}")
    return f"`define {name} {value if equals else 1}\n"


class _Copier:
    def __init__(self, sources: Sources) -> None:
        self.copies, self.left = Copies(), MAX_BYTES
        self.sources, self.copies.confined = sources, sources.confined_to is not None
        self.names: dict[Path, str] = {}
        self.included: set[str] = set()
        check_options(sources)
        self.folders = [*sources.include_dirs, Path(), *(Path(f).parent for f in sources.files)]

    def copy(self, path: Path, *, data: bool = False) -> str:
        """Copy a file and those that it names, and return the copy's name."""
        try:
            key = path.resolve()
        except (RuntimeError, ValueError):
            raise Refused(f"{shown(path)} cannot be read") from None
        if key not in self.names:
            self.sources.check_within(path)
            suffix = ".dat" if data else ".v" if path.suffix.lower() in (".v", ".vh") else ".sv"
            name = self.names[key] = f"lightsout_{len(self.names)}{suffix}"
            origin = self.copies.origins[name] = "<stdin>" if str(path) == "-" else shown(path)
            text = self._decode(self._read(path, origin), origin)
            if data:
                self.copies.data.add(name)
            else:
                text = _LEXEME.sub(lambda found: self._redirect(found, path.parent), text)
                if self.copies.confined and re.search(r"`include\b", bare(_INCLUDE.sub("", text))):
                    raise Refused(f"{origin}: in a submission, `include needs a name in quotes")
            self.copies.texts[name] = text
        return self.names[key]

    def _read(self, path: Path, origin: str) -> bytes:
        self.copies.verbatim &= path.is_file() and str(path) != "-"
        try:
            if str(path) == "-":
                raw = sys.stdin.buffer.read(self.left + 1)
            else:
                with path.open("rb") as file:
                    raw = file.read(self.left + 1)
        except OSError as error:
            raise Refused(f"{origin} cannot be read: {error.strerror}") from None
        self.left -= len(raw)
        if self.left < 0:
            raise Refused(f"{origin} is too large: the limit is {MAX_BYTES:,} bytes of source")
        return raw

    def _decode(self, raw: bytes, origin: str) -> str:
        text = decode(raw)
        if re.search(r"[\x00-\x08\x0e-\x19]", text):
            raise Refused(f"{origin} is a binary file, not Verilog")
        self.copies.verbatim &= raw.decode(errors="replace") == text
        return re.sub(r"\r\n?", "\n", text).rstrip("\x1a") + "\n"

    def _redirect(self, found: re.Match[str], beside: Path) -> str:
        """Where a string names a file, name the file's copy."""
        use, text = found["use"] or "", found["text"]
        if not text or not (use or re.search(r"\w\.\w{1,4}$", text)):
            return found[0]
        include = use.startswith("`")
        for folder in (beside, *self.folders):
            path = folder / text.replace("\\\\", "/").replace("\\", "/")
            if _is_file(path) and (use or path.suffix in (*_HEADERS, *_TABLES)):
                data = not include and path.suffix not in _HEADERS
                name = self.copy(path.absolute() if str(path) == "-" else path, data=data)
                if include:
                    self.included.add(name)
                self.copies.verbatim &= not data
                return f'{use}"{name}"'
        return found[0]


_HEADERS = (".v", ".vh", ".sv", ".svh", ".inc", ".h")
_TABLES = (".hex", ".mem", ".bin", ".txt", ".dat", ".data", ".rom", ".mif", ".vmem", ".list")


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
