"""What `export` and `sudoku export` write."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from lightsout import files, terminal
from lightsout.design.bus.peripheral import Core
from lightsout.design.export import bus
from lightsout.design.export.c_header import c_header
from lightsout.toolchain import process, yosys
from lightsout.toolchain.errors import Refused

C = TypeVar("C", bound=Core)


def write(core: C, bare: Callable[[C], str], arguments: argparse.Namespace) -> str:
    """Write the files that `options.add_verilog_output` asks for, and return the Verilog.

    `bare` exports the core without a bus.
    """
    if arguments.header is not None:
        if not arguments.bus:
            raise Refused("--header describes the registers, so it needs --bus wishbone")
        if Path(arguments.header).resolve() == Path(arguments.output).resolve():
            raise Refused(f"the Verilog and the C header cannot both go to {arguments.header}")
        for name in {arguments.header, arguments.output} - {"-"}:
            files.check_writable(Path(name))
    process.warm(yosys.PROGRAM)
    with terminal.progress("Writing the core"):
        verilog = bus.verilog(core) if arguments.bus else bare(core)
    files.write_or_print(arguments.output, verilog)
    if arguments.header is not None:
        files.write_or_print(arguments.header, c_header())
    return verilog
