"""Lists what each process of a design reads and writes, in the order that a simulator would.

A process is an `always` or `initial` block, a continuous assignment, or a port connection. The
input is slang's syntax tree. Loops are unrolled and calls followed, so that `row[i + 1]` is told
from `row[i]`.
"""

import functools
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

Node = dict[str, Any]
Part = tuple[range | str | None, ...]
"""The selects after a signal's name: constant indices, a field's name, or None if they vary."""

CLOCKED, COMBINATIONAL, CONTINUOUS, INITIAL = "clocked", "combinational", "continuous", "initial"

_MAX_UNROLLED = 5_000  # loop steps in a process; after them, indices count as varying
_OPERATORS: dict[str, Callable[..., int]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": lambda a, b: int(a / b),
    "Mod": lambda a, b: a - b * int(a / b),
    "BinaryAnd": operator.and_,
    "BinaryOr": operator.or_,
    "BinaryXor": operator.xor,
    "LogicalShiftLeft": lambda a, b: a << min(b, 4096),
    "Equality": operator.eq,
    "Inequality": operator.ne,
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
    "LogicalAnd": lambda a, b: bool(a and b),
    "LogicalOr": lambda a, b: bool(a or b),
    "LogicalNot": operator.not_,
    "Minus": operator.neg,
}
_STEPS = {"Preincrement": 1, "Postincrement": 1, "Predecrement": -1, "Postdecrement": -1}
_NAMES = ("NamedValue", "HierarchicalValue")
_SELECTS = ("ElementSelect", "RangeSelect", "MemberAccess")


@dataclass(frozen=True, eq=False)
class Branch:
    """One arm of an `if` or `case`, or the body of a loop."""

    choice: object  # the same for all arms of a statement, each time that it runs
    arm: int
    tests: tuple[Node, ...]
    reads: tuple["Read", ...]
    is_if: bool = False


@dataclass(frozen=True, eq=False)
class Access:
    signal: str  # as slang writes it: a unique number, a space, and the name
    part: Part
    order: int
    branches: tuple[Branch, ...]

    @property
    def name(self) -> str:
        return self.signal.partition(" ")[2]

    def may_precede(self, other: "Access") -> bool:
        """Whether one run of the process can touch the same bits here, and then there."""
        return (
            self.order < other.order
            and self.signal == other.signal
            and overlap(self.part, other.part)
            and not any(
                a.choice is b.choice and a.arm != b.arm
                for a, b in zip(self.branches, other.branches, strict=False)
            )
        )


@dataclass(frozen=True, eq=False)
class Read(Access):
    assigned: frozenset[Part]  # what the process has surely given a value by now, with `=`
    routine: str  # the function or task that reads it, if any


@dataclass(frozen=True, eq=False)
class Write(Access):
    blocking: bool
    statement: Node
    reads: tuple[Read, ...]  # all that decides the value, and whether it is written


@dataclass
class Process:
    kind: str
    place: str  # `file:line`, for blocks
    node: Node
    delayed: bool = False  # as in `assign #1`
    events: list[Node] = field(default_factory=list)  # its own `@(...)`
    listed: list[Read] = field(default_factory=list)  # the signals in them
    reads: list[Read] = field(default_factory=list)
    writes: list[Write] = field(default_factory=list)
    cases: dict[int, Node] = field(default_factory=dict)  # those in its functions too, by id
    pauses: list[str] = field(default_factory=list)  # `@`, `#`, `wait` or `fork` in its body


class Processes:
    """The processes of all instances in a design."""

    def __init__(self, tree: Node) -> None:
        self.tree = tree
        self.symbols: dict[str, Node] = {}
        members = list(self._members(tree))
        ports = [
            port
            for top in tree["members"]
            if top["kind"] == "Instance"
            for port in top["body"].get("members", [])
            if "internalSymbol" in port
        ]
        self.inputs = {p["internalSymbol"] for p in ports if p["direction"] == "In"}
        self.all = [process for member in members for process in self._processes(member)]
        self.writers: dict[str, list[tuple[Process, Write]]] = defaultdict(list)
        self._sources: dict[str, set[str]] = defaultdict(set)
        for process in self.all:
            for write in process.writes:
                self.writers[write.signal].append((process, write))
                self._sources[write.signal].update(read.signal for read in write.reads)
        self._outputs = {p["internalSymbol"] for p in ports} - self.inputs
        self.live = reach(self._outputs, self.sources)
        """The signals that can affect an output."""

    def ignore(self, spare: Collection[str]) -> None:
        """Stop counting some outputs, such as those for debugging."""
        self.live = reach(
            (s for s in self._outputs if s.partition(" ")[2] not in spare), self.sources
        )

    def sources(self, signal: str) -> set[str]:
        """The signals that one is computed from."""
        return self._sources[signal]

    def covers(self, signal: str, parts: Collection[Part], wanted: Part) -> bool:
        """Whether some parts of a signal make up another, judged by their first index."""
        if any(wanted[:length] in parts for length in range(len(wanted) + 1)):
            return True
        near = [part[0] for part in parts if overlap(part, wanted)]
        ranges = [first for first in near if isinstance(first, range)]
        if not near or len(ranges) < len(near):
            return bool(near)
        if wanted and isinstance(wanted[0], range):
            return set(wanted[0]).issubset(set().union(*ranges))
        declared = self.symbols.get(signal, {}).get("type", "")
        ends = re.search(r"\[(-?\d+):(-?\d+)\]", declared.rpartition("$")[2])
        return not ends or len(set().union(*ranges)) > abs(int(ends[1]) - int(ends[2]))

    def _members(self, scope: Node) -> Iterator[Node]:
        for member in scope.get("members", []):
            if not member.get("isUninstantiated"):
                self.symbols[_symbol(member)] = member
                yield member
                yield from self._members(member["body"] if member["kind"] == "Instance" else member)

    def _processes(self, member: Node) -> Iterator[Process]:
        def continuous(
            statement: Node, kind: str = CONTINUOUS, *, delayed: bool = False
        ) -> Process:
            process = Process(kind, "", statement, delayed)
            _Run(self, process).visit(statement)
            return process

        name = _named(_symbol(member))
        match member:
            case {"kind": "ProceduralBlock", "procedureKind": kind} if kind != "Final":
                yield self._block(member)
            case {"kind": "ContinuousAssign"}:
                yield continuous(member["assignment"], delayed="delay" in member)
            case {"kind": "Net", "initializer": value}:
                yield continuous(_assignment(name, value), delayed="delay" in member)
            case {"kind": "Variable", "initializer": value, "lifetime": "Static"}:
                yield continuous(_assignment(name, value), INITIAL)
            case {"kind": "PrimitiveInstance", "ports": ports}:
                inputs = {"kind": "Gate", "of": [p for p in ports if p["kind"] != "Assignment"]}
                outputs = [port["left"] for port in ports if port["kind"] == "Assignment"]
                yield from (continuous(_assignment(output, inputs)) for output in outputs)
            case {"kind": "Instance"}:
                for link in member.get("connections", []):
                    if "expr" in link and "internalSymbol" in link["port"]:
                        inner = _named(link["port"]["internalSymbol"])
                        yield continuous(_connection(inner, link["expr"]))

    def _block(self, block: Node) -> Process:
        names = [attribute["name"] for attribute in block.get("attributes", [])]
        place = next((name for name in names if re.fullmatch(r"[\w.]+:\d+", name)), "")
        process, body = Process(COMBINATIONAL, place, block), block["body"]
        run = _Run(self, process)
        if block["procedureKind"] == "Initial":
            process.kind = INITIAL
        elif body["kind"] == "Timed" and "Delay" not in body["timing"]["kind"]:
            process.events, body = body["timing"].get("events", [body["timing"]]), body["stmt"]
            process.listed = run.reads_of(process.events)
            process.reads.clear()
            if any(event.get("edge", "None") != "None" for event in process.events):
                process.kind = CLOCKED
                run.branches = (Branch(process, 0, tuple(process.events), tuple(process.listed)),)
        run.visit(body)
        return process


class _Run:
    """Follows one process through every branch."""

    def __init__(self, design: Processes, process: Process) -> None:
        self.design, self.process = design, process
        self.branches: tuple[Branch, ...] = ()
        self.exits: dict[Read, None] = {}  # what decided an earlier `break` or `return`
        self.known: dict[str, int] = {}  # such as loop counters
        self.assigned: dict[str, frozenset[Part]] = {}
        self.calls: list[tuple[Node, dict[str, str]]] = []  # each with new names for its locals
        self.target: int | None = None  # the old value of `x` in `x += y`
        self.order = self.steps = 0

    def reads_of(self, nodes: Any) -> list[Read]:
        first = len(self.process.reads)
        self.visit(nodes)
        return self.process.reads[first:]

    def visit(self, node: Any) -> int | None:
        """Run a statement or an expression, and return its value if that is a known number."""
        if not isinstance(node, dict):
            for child in node if isinstance(node, list) else ():
                self.visit(child)
            return None
        if "constant" in node:
            return _number(node["constant"])
        kind = node.get("kind", "")
        if kind in ("Timed", "Wait", "WaitFork", "WaitOrder"):
            self.process.pauses.append(_pause(node["timing"]) if kind == "Timed" else "wait")
        if node.get("blockKind", "Sequential") != "Sequential":
            self.process.pauses.append("fork")
        if kind in _NAMES or kind in _SELECTS:
            return self._read(node)
        if kind.endswith("Loop"):
            self._loop(node)
            return None
        match node:
            case {"kind": "IntegerLiteral"}:
                return _number(node["value"])
            case {"kind": "Assignment"}:
                self._assign(node)
            case {"kind": "LValueReference"}:
                return self.target
            case {"kind": "UnaryOp", "op": op, "operand": operand} if op in _STEPS:
                step = {"kind": "IntegerLiteral", "value": str(_STEPS[op])}
                total = node | {"kind": "BinaryOp", "op": "Add", "left": operand, "right": step}
                self._assign(_assignment(operand, total))
            case {"kind": "BinaryOp"}:
                return _apply(node, self.visit(node["left"]), self.visit(node["right"]))
            case {"kind": "UnaryOp"}:
                return _apply(node, self.visit(node["operand"]))
            case {"kind": "Conversion"}:
                return _fit(self.visit(node["operand"]), node["type"])
            case {"kind": "ConditionalOp"}:
                return self._if(node["conditions"][0]["expr"], node["left"], node["right"])
            case {"kind": "Conditional"}:
                self._if(node["conditions"][0]["expr"], node["ifTrue"], node.get("ifFalse"))
            case {"kind": "ImmediateAssertion" | "ConcurrentAssertion"}:
                self.visit(node.get("cond"))
                self._choose([node], [], [node.get("ifTrue"), node.get("ifFalse")])
            case {"kind": "Case"}:
                self.process.cases[id(node)] = node
                items = node.get("items", [])
                tests = [node["expr"], *(label for item in items for label in item["expressions"])]
                arms = [item["stmt"] for item in items]
                arms += [node["defaultCase"]] if "defaultCase" in node else []
                self._choose(tests, self.reads_of(tests), arms)
            case {"kind": "VariableDeclaration", "symbol": symbol}:
                variable = self.design.symbols.get(symbol, {})
                if variable.get("lifetime") == "Automatic":
                    self._assign(_assignment(_named(symbol), variable.get("initializer", {})))
            case {"kind": "Call", "subroutine": name} if name in self.design.symbols:
                return self._call(self.design.symbols[name], node.get("arguments", []))
            case {"kind": "Return" | "Break" | "Continue" | "Disable"}:
                if "expr" in node and self.calls:
                    self._assign(_assignment(_result(self.calls[-1][0]), node["expr"]))
                self.exits.update((r, None) for branch in self.branches for r in branch.reads)
            case _:
                self.visit(list(node.values()))
        return None

    def _signal(self, symbol: str) -> str:
        declared = self.design.symbols.get(symbol, {})
        symbol = str(declared.get("internalSymbol", symbol))  # a modport only lends a name
        return self.calls[-1][1].get(symbol, symbol) if self.calls else symbol

    def _selects(self, node: Node) -> tuple[Node, Part]:
        """What is selected from, and the part. The indices are read on the way."""
        if node["kind"] not in _SELECTS:
            return node, ()
        base, part = self._selects(node["value"])
        if node["kind"] == "MemberAccess":
            return base, (*part, node["member"].partition(" ")[2])
        if node["kind"] == "ElementSelect":
            one = other = self.visit(node["selector"])
        else:
            one, other = self.visit(node["left"]), self.visit(node["right"])
        if one is None or other is None:
            return base, (*part, None)
        way = {"IndexedUp": 1, "IndexedDown": -1}.get(node.get("selectionKind", ""))
        other = one + way * (other - 1) if way else other
        return base, (*part, range(min(one, other), max(one, other) + 1))

    def _read(self, node: Node) -> int | None:
        base, part = self._selects(node)
        if base["kind"] not in _NAMES:
            self.visit(base)
            return None
        signal = self._signal(base["symbol"])
        declared = self.design.symbols.get(signal, {})
        if declared.get("kind") in ("Parameter", "EnumValue"):
            return None if part else _number(declared.get("value", ""))
        self.order += 1
        assigned = self.assigned.get(signal, frozenset())
        routine = self.calls[-1][0]["name"] if self.calls else ""
        self.process.reads.append(Read(signal, part, self.order, self.branches, assigned, routine))
        return None if part else self.known.get(signal)

    def _assign(self, node: Node) -> None:
        first, blocking = len(self.process.reads), not node.get("isNonBlocking")
        timing = node.get("timingControl")
        if timing and (blocking or _pause(timing) == "@"):
            self.process.pauses.append(_pause(timing))
        if "op" in node:
            self.target = self.visit(node["left"])
        value = self.visit(node["right"])
        targets = [self._selects(target) for target in _targets(node["left"])]
        self._write(node, targets, value if len(targets) == 1 else None, first)

    def _write(
        self, node: Node, targets: list[tuple[Node, Part]], value: int | None, first: int
    ) -> None:
        """`first` is the number of reads that came before this assignment."""
        guards = (read for branch in self.branches for read in branch.reads)
        reads = (*self.process.reads[first:], *guards, *self.exits)
        blocking = not node.get("isNonBlocking")
        for base, part in targets:
            signal = self._signal(base.get("symbol", ""))
            self.order += 1
            write = Write(signal, part, self.order, self.branches, blocking, node, reads)
            self.process.writes.append(write)
            if blocking:
                assigned = self.assigned.get(signal, frozenset())
                self.assigned[signal] = assigned if () in assigned else assigned | {part}
                self.known.pop(signal, None)
                if value is not None and not part:
                    self.known[signal] = value

    def _if(self, test: Node, then: Node, otherwise: Node | None) -> int | None:
        first = len(self.process.reads)
        value = self.visit(test)
        if value is not None:
            return self.visit(then if value else otherwise)
        self._choose([test], self.process.reads[first:], [then, otherwise], is_if=True)
        return None

    def _choose(
        self, tests: list[Node], reads: list[Read], arms: list[Any], *, is_if: bool = False
    ) -> None:
        """Run each arm from the same start, and keep what holds after all of them."""
        choice, outer, known, assigned = object(), self.branches, self.known, self.assigned
        ends = []
        for number, arm in enumerate(arms):
            self.branches = (*outer, Branch(choice, number, tuple(tests), tuple(reads), is_if))
            self.known, self.assigned = dict(known), dict(assigned)
            self.visit(arm)
            ends.append((self.known, self.assigned))
        self.branches = outer
        for known, assigned in ends[:-1]:
            self.known = dict(self.known.items() & known.items())
            self.assigned = {
                signal: self._common(signal, parts, assigned[signal])
                for signal, parts in self.assigned.items()
                if signal in assigned
            }

    def _common(self, signal: str, a: frozenset[Part], b: frozenset[Part]) -> frozenset[Part]:
        if a is b:
            return a
        covers = functools.partial(self.design.covers, signal)
        return a & b | {part for part in a ^ b if covers(a, part) and covers(b, part)}

    def _loop(self, node: Node) -> None:
        if node["kind"] == "ForeachLoop":
            self._foreach([dim for dim in node["loopDims"] if "var" in dim], node["body"])
            return
        self.visit(node.get("initializers"))
        test, body = node.get("stopExpr") or node.get("cond"), [node["body"], node.get("steps")]
        if node["kind"] == "DoWhileLoop":
            self.visit(body)
        while (going := self.visit(test)) and self.steps < _MAX_UNROLLED:
            self.steps += 1
            self.visit(body)
        if going != 0:
            self.known = {}
            tests = [test or node.get("count", {})]
            self._choose(tests, self.reads_of(tests), [body])
            self.known = {}

    def _foreach(self, dimensions: list[Node], body: Node) -> None:
        if not dimensions:
            self.visit(body)
            return
        counter = _named(_symbol(dimensions[0]["var"]))
        ends = [int(end) for end in re.findall(r"-?\d+", dimensions[0].get("range", ""))] or [0, 0]
        way = 1 if ends[0] <= ends[1] else -1
        for index in range(ends[0], ends[1] + way, way):
            self.steps += 1
            unrolled = self.steps < _MAX_UNROLLED
            self._write({}, [(counter, ())], index if unrolled else None, len(self.process.reads))
            self._foreach(dimensions[1:], body)
            if not unrolled:
                break

    def _call(self, routine: Node, actuals: list[Node]) -> int | None:
        if any(caller is routine for caller, _ in self.calls):
            self.visit(actuals)
            return None
        # Each call has variables of its own, so that two callers do not seem to share data.
        tag = f"{id(self)}.{self.order}."
        names = {symbol: tag + symbol for symbol in _locals(routine)}
        pairs = [
            (_named(tag + _symbol(formal)), formal["direction"], actual)
            for formal, actual in zip(routine.get("arguments", []), actuals, strict=False)
        ]
        self.order += 1
        for formal, direction, actual in pairs:
            if direction != "Out":
                given = actual["left"] if actual["kind"] == "Assignment" else actual
                self._assign(_assignment(formal, given))
        exits, self.exits = self.exits, dict(self.exits)
        self.calls.append((routine, names))
        self.visit(routine.get("body"))
        # After a `return` that was not sure to happen, the last result need not be the one.
        sure = len(self.exits) == len(exits)
        value = self._read(_result(routine))
        self.calls.pop()
        self.exits = exits
        for formal, direction, actual in pairs:
            if direction != "In":
                target = actual["left"] if actual["kind"] == "Assignment" else actual
                self._assign(_assignment(target, formal))
        return value if sure else None


def overlap(one: Part, other: Part) -> bool:
    """Whether two parts of a signal may have a bit in common."""
    for a, b in zip(one, other, strict=False):
        if isinstance(a, range) and isinstance(b, range):
            if a.start >= b.stop or b.start >= a.stop:
                return False
        elif isinstance(a, str) and isinstance(b, str) and a != b:
            return False
    return True


def reach(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    """Some signals, their neighbours, the neighbours of those, and so on."""
    seen, pending = set(), list(starts)
    while pending:
        if (signal := pending.pop()) not in seen:
            seen.add(signal)
            pending += neighbours(signal)
    return seen


def nodes(tree: Any) -> Iterator[Node]:
    """Every node of a tree, except in `generate` branches that were not taken."""
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif isinstance(node, dict) and not node.get("isUninstantiated"):
            yield node
            pending += reversed(node.values())


def _symbol(declaration: Node) -> str:
    return f"{declaration.get('addr')} {declaration.get('name')}"


def _named(symbol: str) -> Node:
    return {"kind": "NamedValue", "symbol": symbol}


def _assignment(left: Node, right: Node) -> Node:
    return {"kind": "Assignment", "left": left, "right": right}


def _connection(inner: Node, outer: Node) -> Node:
    """slang writes the connection of an output as an assignment that lacks its right side."""
    if outer["kind"] == "Assignment":
        return _assignment(outer["left"], inner)
    return _assignment(inner, outer)


def _result(routine: Node) -> Node:
    """The variable that has a function's name."""
    same = (m for m in routine.get("members", []) if m["name"] == routine["name"])
    return _named(_symbol(next(same, routine)))


def _locals(scope: Node) -> Iterator[str]:
    for member in scope.get("members", []):
        if member["kind"] != "Parameter":
            yield _symbol(member)
        yield from _locals(member)


def _targets(left: Node) -> Iterator[Node]:
    """The pieces of an assignment's left side, which may be a concatenation or a pattern."""
    if left["kind"] in _NAMES or left["kind"] in _SELECTS:
        yield left
        return
    streams = [stream["operand"] for stream in left.get("streams", [])]
    inner = [left[key] for key in ("operand", "left") if key in left]
    for piece in (*left.get("operands", []), *left.get("elements", []), *streams, *inner):
        yield from _targets(piece)


def _pause(timing: Node) -> str:
    return "#" if "Delay" in timing["kind"] else "@"


def _number(text: str) -> int | None:
    found = re.fullmatch(r"(-?)(?:\d+'s?([bodh]))?([\da-f]{1,64})", text)
    if not found or not (found[2] or found[3].isdigit()):
        return None
    return int(found[1] + found[3], {"b": 2, "o": 8, "h": 16}.get(found[2], 10))


def _apply(node: Node, *operands: int | None) -> int | None:
    if node["op"] == "LogicalAnd" and 0 in operands:
        return 0
    if node["op"] not in _OPERATORS or None in operands:
        return None
    try:
        return _fit(int(_OPERATORS[node["op"]](*operands)), node["type"])
    except (ArithmeticError, ValueError):
        return None


def _fit(value: int | None, kind: str) -> int | None:
    """A number as one of the plain vector types holds it."""
    kind = {"int": "bit signed[31:0]", "integer": "bit signed[31:0]"}.get(kind, kind)
    found = re.fullmatch(r"(?:logic|bit|reg)( signed)?(?:\[(\d+):0\])?", kind)
    if value is None or not found:
        return None
    size = 2 << int(found[2] or 0)
    half = size // 2 if found[1] else 0
    return (value + half) % size - half
