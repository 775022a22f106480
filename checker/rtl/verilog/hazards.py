"""Finds code that a simulator runs in one way, and that synthesis builds in another.

The netlist is what synthesis builds. Where a simulator surely differs the design is refused, and
where it only might, there is a doubt. Code that cannot affect an output is let be.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator

from lightsout.checker.rtl.sources import Copies
from lightsout.checker.rtl.verilog import text
from lightsout.checker.rtl.verilog.processes import (
    CLOCKED,
    COMBINATIONAL,
    CONTINUOUS,
    INITIAL,
    Access,
    Node,
    Part,
    Process,
    Processes,
    Read,
    Write,
    nodes,
    overlap,
    reach,
)
from lightsout.toolchain.errors import Refused

_Condition = tuple[str, bool]  # the test of an `if`, and its outcome

_PAUSES = {
    "@": ("waits for an event", "Give it one `always @(posedge clk)`, and a state for each step"),
    "wait": ("has a `wait`", "Test the condition with `if` on each clock edge"),
    "#": ("pauses for a delay", "Remove the delay, or write it as `q <= #1 d`"),
    "fork": ("has a `fork`", "Use `begin` and `end`"),
}


def check_statements(design: Processes, copies: Copies) -> None:
    """Refuse the statements that slang would drop or misread in silence."""
    for process in design.all:
        writes = _live_writes(design, process)
        if process.kind == INITIAL:  # a register's initial value does not count in any case
            writes = writes if process.pauses else []
        if writes and process.pauses:
            pause = process.pauses[0]
            fault, remedy = _PAUSES[pause]
            head = r"@" if process.events else r"\b(?:always|initial)"
            place = text.find(copies, rf"{head}.*?({pause})", process.place)
            raise Refused(
                f"{place}the block that assigns {writes[0].name} {fault}, which synthesis "
                f"cannot build. {remedy}"
            )
        if writes and process.node.get("procedureKind") == "Always" and not process.events:
            raise Refused(
                f"{_at(process)}an `always` with no `@` never lets a simulator's time pass. "
                "Write `always @*`"
            )
        if writes and any(map(_has_stray_wildcard, process.cases.values())):
            place = text.find(copies, r"\b(case[zx])\b", process.place)
            raise Refused(
                f"{place}a simulator and synthesis differ "
                "on an `x` in a `casez` label, and on wildcards in the value that is tested. "
                "Write wildcards as `?`, in the labels only"
            )
        for write in writes:
            tests = [test for branch in write.branches for test in branch.tests]
            if any(test.get("kind", "").endswith("Assertion") for test in tests):
                place = text.find(copies, r"\b(assert|assume|cover)\b", process.place)
                raise Refused(
                    f"{place}an assertion assigns {write.name}, and synthesis drops assertions. "
                    "Use `if`"
                )


def doubts(design: Processes, copies: Copies, reset: str, active: bool) -> list[str]:
    """Refuse a sure disagreement, and return the possible ones.

    The input `reset` has the value `active` during a reset.
    """
    resets = {(signal, active) for signal in design.inputs if signal.endswith(f" {reset}")}
    found = list(_races(design, resets))
    for process in design.all:
        if process.kind in (COMBINATIONAL, CONTINUOUS):
            found += _short_sensitivity(design, process, copies)
        if process.kind == COMBINATIONAL:
            found += _early_reads(design, process)
            found += _never_woken(design, process)
        if process.kind == CLOCKED:
            found += _late_clock(design, process)
    return list(dict.fromkeys(found))


def may_all_be_nonblocking(process: Process, name: str) -> bool:
    """Whether a block would do the same if it assigned a variable with `<=` throughout."""
    writes = [write for write in process.writes if write.name == name]
    reads = [read for read in process.reads if read.name == name]
    return not any(
        any(map(write.may_precede, reads))
        or any(not other.blocking and other.may_precede(write) for other in writes)
        for write in writes
        if write.blocking
    )


def _has_stray_wildcard(node: Node) -> bool:
    def has(digits: str, tree: object) -> bool:
        literal = (
            n
            for n in nodes(tree)
            if "constant" in n or n.get("kind", "").endswith("IntegerLiteral")
        )
        values = (n.get("constant") or n["value"] for n in literal)
        return any(re.search(f"'.*[{digits}]", value) for value in values)

    if node.get("condition") not in ("WildcardJustZ", "WildcardXOrZ"):
        return False
    labels = [item["expressions"] for item in node.get("items", [])]
    return has("xXzZ", node["expr"]) or (node["condition"] == "WildcardJustZ" and has("xX", labels))


def _live_writes(design: Processes, process: Process) -> list[Write]:
    return [write for write in process.writes if write.signal in design.live]


def _inputs(design: Processes, process: Process) -> list[Read]:
    """The reads that matter, and that may see a value from before this run of the process."""
    reads = {read: None for write in _live_writes(design, process) for read in write.reads}
    return [read for read in reads if not design.covers(read.signal, read.assigned, read.part)]


def _at(process: Process) -> str:
    return f"{process.place}: " if process.place else ""


def _is_register(design: Processes, signal: str) -> bool:
    return any(process.kind == CLOCKED for process, _ in design.writers[signal])


def _can_change(design: Processes, signal: str, steady: set[str]) -> bool:
    """Whether a signal can change while some others do not."""
    cone = reach([signal], lambda s: () if s in steady else design.sources(s)) - steady
    return any(source in design.inputs or _is_register(design, source) for source in cone)


def _short_sensitivity(design: Processes, process: Process, copies: Copies) -> Iterator[str]:
    """`@*` and `assign` wake for the arguments of a function, and not for what else it reads."""
    if process.kind == COMBINATIONAL and not process.events:
        return
    waking: dict[str, set[Part]] = defaultdict(set)
    for read in process.listed or [read for read in process.reads if not read.routine]:
        waking[read.signal].add(read.part)
    own = {write.signal for write in process.writes if write.blocking}
    for read in (
        _inputs(design, process) if process.listed or any(r.routine for r in process.reads) else ()
    ):
        if read.signal in own or design.covers(read.signal, waking[read.signal], read.part):
            continue
        if not _can_change(design, read.signal, set()):
            continue
        if process.listed:
            place, fault = _at(process), f"the sensitivity list lacks {read.name}"
            remedy = "Write `always @*`" if not read.routine else "Write `always_comb`"
        else:
            routine = rf"\b(?:function|task)\b[^;(]*\b({re.escape(read.routine)})\b"
            place = _at(process) or text.find(copies, routine)
            fault = f"{read.routine} reads {read.name}, which is not one of its arguments"
            remedy = "Pass it as an argument, or call from `always_comb`"
        steady = {signal for signal, parts in waking.items() if parts} - {read.signal}
        unsure = waking[read.signal] and (None in read.part or not process.listed)
        if _can_change(design, read.signal, steady) and not unsure:
            raise Refused(
                f"{place}{fault}, so a simulator misses its changes and synthesis does not. "
                f"{remedy}"
            )
        yield f"{place}{fault}, so a simulator might miss a change of it. {remedy}."


def _early_reads(design: Processes, process: Process) -> Iterator[str]:
    """A block is not woken by its own `=`, so a simulator keeps what it made of the old value."""
    writes: dict[str, list[Write]] = defaultdict(list)
    for write in process.writes:
        if write.blocking:
            writes[write.signal].append(write)
    for read in _inputs(design, process):
        if None in read.part and read.assigned:
            continue
        for write in filter(read.may_precede, writes[read.signal]):
            # A variable that feeds itself is a latch or a loop, which the netlist shows exactly.
            if design.covers(read.signal, read.assigned, write.part) or (
                read in write.reads and read.part == write.part
            ):
                continue
            remedy = f"Assign {read.name} first"
            if (
                None not in (*read.part, *write.part)
                and design.covers(read.signal, [write.part], read.part)
                and len(write.part) <= len(read.part)
                and not any(other.may_precede(read) for other in writes[read.signal])
            ):
                raise Refused(
                    f"{_at(process)}the block reads {read.name} before it assigns it, so a "
                    f"simulator uses the old value and synthesis the new one. {remedy}"
                )
            yield (
                f"{_at(process)}the block might read {read.name} before it assigns it. A "
                f"simulator would then use the old value, and synthesis the new one. {remedy}."
            )
            break


def _never_woken(design: Processes, process: Process) -> Iterator[str]:
    if process.events and not process.listed and (writes := _live_writes(design, process)):
        named = {node["symbol"] for node in nodes(process.node) if "symbol" in node}
        others = named - {write.signal for write in process.writes}
        if not any(
            design.symbols.get(s, {}).get("kind") not in (None, "Parameter") for s in others
        ):
            yield (
                f"{_at(process)}this `always @*` reads no signal, so a simulator might never run "
                f"it, and leave {writes[0].name} at x. Use `assign` or `always_comb`."
            )


def _late_clock(design: Processes, process: Process) -> Iterator[str]:
    """A clock that comes through a delay or a `<=` rises after other registers have changed."""
    tested = {read.signal for read in process.reads}
    for clock in process.listed if _live_writes(design, process) else ():
        if clock.signal not in tested and any(
            writer.delayed or not write.blocking
            for signal in _cone(design, clock.signal)
            for writer, write in design.writers[signal]
        ):
            yield (
                f"{_at(process)}the clock {clock.name} is a late copy, so a simulator might give "
                "this block values from after the edge. Use the clock itself."
            )


def _races(design: Processes, resets: set[_Condition]) -> Iterator[str]:
    """A register that is assigned with `=` changes while other blocks still take the same edge."""
    clocked = [process for process in design.all if process.kind == CLOCKED]
    racing: dict[str, list[tuple[Process, Write]]] = defaultdict(list)
    for process in clocked:
        for write in _live_writes(design, process):
            if write.blocking:
                racing[write.signal].append((process, write))
    for reader in clocked if racing else ():
        for read in _inputs(design, reader):
            if read in reader.listed:  # a clock or a reset, which wakes the block again
                continue
            for signal in sorted(_cone(design, read.signal) & racing.keys()):
                for writer, write in racing[signal]:
                    yield from _race(design, resets, writer, write, reader, read)


def _race(
    design: Processes,
    resets: set[_Condition],
    writer: Process,
    write: Write,
    reader: Process,
    read: Read,
) -> Iterator[str]:
    direct = read.signal == write.signal
    if direct and (writer is reader or not overlap(read.part, write.part)):
        return
    conditions = _conditions(design, write)
    if any((test, not sense) in conditions for test, sense in _conditions(design, read)):
        return
    seen = "it" if direct else f"it through {read.name}"
    fault = f"{_at(writer)}{write.name} is assigned with `=`, and "
    if writer is reader:
        if write.order < read.order:
            yield f"{fault}then read through {read.name}, which might be old or new. Use `<=`."
        return
    fault += f"the block at {reader.place} reads {seen} on the same clock edge"
    # A race under reset alone is common, and does no harm if what it reaches is set before use.
    if not resets & conditions:
        raise Refused(f"{fault}, so a simulator may give it the new value. Use `<=`")
    yield f"{fault}. During a reset, a simulator might give it the new value. Use `<=`."


def _cone(design: Processes, signal: str) -> set[str]:
    """A signal, and those that reach it without a clock edge."""
    return reach([signal], lambda s: () if _is_register(design, s) else design.sources(s))


def _conditions(design: Processes, access: Access) -> set[_Condition]:
    """The `if` tests around an access, each with its outcome, in a form that can be compared."""
    found = set()
    for branch in access.branches:
        if branch.is_if:
            test, sense = _plain(design, branch.tests[0], branch.arm == 0)
            found.add((test.get("symbol") or json.dumps(test), sense))
    return found


def _plain(design: Processes, test: Node, sense: bool) -> tuple[Node, bool]:
    """A test without `!` or `== 0`, and by the name that its signal has outside the module."""
    match test:
        case {"op": "LogicalNot"} | {"op": "BitwiseNot", "type": "logic" | "reg" | "bit"}:
            return _plain(design, test["operand"], not sense)
        case {"op": "Equality", "right": {"constant": zero}} if re.fullmatch(r"(.*'\w+?)?0", zero):
            inner = test["left"]
            while inner["kind"] == "Conversion":
                inner = inner["operand"]
            return _plain(design, inner, not sense)
        case {"kind": "NamedValue", "symbol": signal} if len(design.writers[signal]) == 1:
            [(process, write)] = design.writers[signal]
            if process.kind == CONTINUOUS and not write.part and signal not in design.inputs:
                return _plain(design, write.statement["right"], sense)
    return test, sense
