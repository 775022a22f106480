"""What `export` and `sudoku export` write."""

import argparse
from pathlib import Path

from lightsout import files, terminal
from lightsout.design.bus.peripheral import Core
from lightsout.design.export import bus, netlists
from lightsout.toolchain import process, yosys
from lightsout.toolchain.errors import Refused


def write(core: Core, arguments: argparse.Namespace) -> str:
    """Write the files that `options.add_verilog_output` asks for, and return the Verilog."""
    if arguments.header is not None:
        if not arguments.bus:
            raise Refused("--header describes the registers, so it needs --bus wishbone")
        if Path(arguments.header).resolve() == Path(arguments.output).resolve():
            raise Refused(f"the Verilog and the C header cannot both go to {arguments.header}")
        for name in {arguments.header, arguments.output} - {"-"}:
            files.check_writable(Path(name))
    process.warm(yosys.PROGRAM)
    with terminal.progress("Writing the core"):
        verilog = netlists.peripheral_verilog(core) if arguments.bus else netlists.verilog(core)
    files.write_or_print(arguments.output, verilog)
    if arguments.header is not None:
        files.write_or_print(arguments.header, bus.c_header())
    return verilog
