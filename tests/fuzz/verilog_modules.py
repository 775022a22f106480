"""Random, small, legal Verilog modules, for `campaign.py`.

Plain modules keep to the Verilog that Icarus 11 reads. Modern ones add SystemVerilog, for
Verilator. A module is a series of steps, each of which declares a signal and computes it from the
earlier ones. `y` is a checksum of them all.

No value is ever `x`: indices stay in range, divisors are odd, and every register is reset.

Verilator 5.006 cannot build an unpacked struct's pattern or an `inside` item with a signal in it,
and takes `0 ** n` for 0 even if `n` is 0, so none of these is written.
"""

from dataclasses import dataclass

ARITHMETIC = ["+", "-", "*", "&", "|", "^", "~^"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!=", "===", "!==", "&&", "||"]
SHIFTS = ["<<", ">>", "<<<", ">>>"]
UNARY = ["-", "~", "!", "+", "&", "|", "^", "~&", "~|", "~^"]


@dataclass(frozen=True)
class Signal:
    name: str
    left: int
    right: int = 0
    signed: bool = False

    @property
    def width(self):
        return abs(self.left - self.right) + 1

    @property
    def low(self):
        return min(self.left, self.right)

    @property
    def type(self):
        return f"{'signed ' * self.signed}[{self.left}:{self.right}]"


def module(rng, name, modern):
    return Writer(rng, name, modern).module()


class Writer:
    def __init__(self, rng, name, modern):
        self.rng, self.name, self.modern = rng, name, modern
        self.signals = [Signal("a", 7), Signal("b", 7)]  # those that an expression may read
        self.functions = []  # each with its number of arguments
        self.lines, self.helpers, self.names = [], [], 0
        self.in_routine = False
        self.reg = "logic" if modern else "reg"

    def module(self):
        steps = [self.wire, self.block, self.block, self.register, self.register, self.memory]
        steps += [self.function, self.parameter, self.generate, self.instance, self.task]
        steps += [self.split, self.gates]
        if self.modern:
            steps += [self.struct, self.enum, self.packed_array, self.unpacked_array, self.stream]
        for _ in range(self.rng.randint(3, 6)):
            self.rng.choice(steps)()
        checksum = " ^ ".join(
            f"({{16'd0, {s.name}}} << {5 * n % 16})" for n, s in enumerate(self.signals)
        )
        self.lines += [f"wire [31:0] sum = {checksum};", "assign y = sum[15:0] ^ sum[31:16];"]
        ports = "input clk, input resetn, input [7:0] a, input [7:0] b, output [15:0] y"
        body = "".join(f"  {line}\n" for line in self.lines)
        return f"module {self.name} ({ports});\n{body}endmodule\n{''.join(self.helpers)}"

    # Small choices

    def chance(self, probability):
        return self.rng.random() < probability

    def pick(self, *options):
        return self.rng.choice(options)

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def new_signal(self, width=None):
        width = width or self.pick(1, 2, 3, 4, 5, 7, 8, 9, 12, 16)
        low = self.pick(0, 0, 0, 1, 3)
        ends = (low, low + width - 1) if self.chance(0.15) else (low + width - 1, low)
        return Signal(self.fresh("s"), *ends, self.chance(0.3))

    def literal(self, width=None):
        width = width or self.rng.randint(1, 10)
        value = self.pick(0, 1, 2**width - 1, *[self.rng.getrandbits(width)] * 3)
        return f"{width}'{self.pick('', '', 's')}h{value:x}"

    def wildcards(self, width, marks="?"):
        return f"{width}'b" + "".join(self.pick("0", "1", *marks) for _ in range(width))

    # Expressions

    def bits(self, width):
        """An unsigned value of just so many bits, at most 8."""
        signal = self.rng.choice([s for s in self.signals if s.width >= width])
        part = self.fixed_part(signal, width)
        # In the index of a target, Icarus 11 takes a select of a whole signed vector as signed.
        return f"{{{part}}}" if signal.signed and signal.width == width else part

    def fixed_part(self, signal, width):
        low = signal.low + self.rng.randint(0, signal.width - width)
        ends = (low + width - 1, low) if signal.left >= signal.right else (low, low + width - 1)
        return f"{signal.name}[{ends[0]}:{ends[1]}]"

    def index(self, low, count):
        """A varying value from `low` to `low + count - 1`."""
        if count in (2, 4, 8) and not low:
            return self.bits(count.bit_length() - 1)
        return f"({self.bits(4)} % 5'd{count} + 5'd{low})"

    def part(self, signal):
        width = self.rng.randint(1, signal.width)
        room = signal.width - width + 1
        return self.pick(
            self.fixed_part(signal, width),
            f"{signal.name}[{signal.low + self.rng.randrange(signal.width)}]",
            f"{signal.name}[{self.index(signal.low, signal.width)}]",
            f"{signal.name}[{self.index(signal.low, room)} +: {width}]",
            f"{signal.name}[{self.index(signal.low + width - 1, room)} -: {width}]",
        )

    def operand(self):
        """A value with a size, as a concatenation needs."""
        signal = self.rng.choice(self.signals)
        return self.pick(signal.name, signal.name, signal.name, self.part(signal), self.literal())

    def expression(self, depth=2):
        if depth <= 0 or self.chance(0.1):
            return str(self.rng.randint(0, 20)) if self.chance(0.08) else self.operand()

        def inner():
            return self.expression(depth - 1)

        forms = [
            lambda: f"({inner()} {self.pick(*ARITHMETIC)} {inner()})",
            lambda: f"({inner()} {self.pick(*ARITHMETIC)} {inner()})",
            lambda: f"({inner()} {self.pick(*COMPARISONS)} {inner()})",
            lambda: f"({inner()} {self.pick(*SHIFTS)} {self.pick(self.bits(3), '1', '3')})",
            lambda: f"({self.operand()} {self.pick('/', '%')} {self.divisor()})",
            lambda: f"({self.bits(3)} ** {self.pick('2', self.bits(2))})",
            lambda: f"({self.pick(*UNARY)}{inner()})",
            lambda: f"({inner()} ? {inner()} : {inner()})",
            lambda: f"{{{self.operand()}, {self.operand()}}}",
            lambda: f"{{{self.rng.randint(1, 3)}{{{self.bits(self.rng.randint(1, 4))}}}}}",
            lambda: f"{self.pick('$signed', '$unsigned')}({inner()})",
        ]
        if self.functions:
            name, count = self.rng.choice(self.functions)
            forms += [lambda: f"{name}({', '.join(inner() for _ in range(count))})"] * 2
        if self.modern:
            forms += [
                lambda: f"{self.pick('signed', 'unsigned', 'int', 'byte', 3, 6, 12)}'({inner()})",
                lambda: f"({self.bits(4)} inside {{{self.inside_item(4)}, {self.inside_item(4)}}})",
                lambda: f"({self.bits(4)} {self.pick('==?', '!=?')} {self.wildcards(4)})",
                lambda: f"{self.pick('$countones', '$onehot', '$onehot0')}({self.operand()})",
            ]
        return self.rng.choice(forms)()

    def divisor(self):
        odd = f"{{{self.bits(3)}, 1'b1}}"
        return self.pick(odd, f"$signed({odd})", "3", "4'sd5")

    def inside_item(self, width):
        low = self.rng.randrange(2**width)
        span = f"[{width}'d{low}:{width}'d{self.rng.randrange(low, 2**width)}]"
        return self.pick(f"{width}'d{low}", self.wildcards(width), span)

    # Statements

    def statement(self, target, sign, depth=2, in_loop=False):
        """Changes `target`, which already has a value. `sign` is `=` or `<=`."""

        def inner(in_loop=in_loop):
            return self.statement(target, sign, depth - 1, in_loop)

        if depth <= 0 or self.chance(0.2):
            if in_loop and self.modern and self.chance(0.3):
                return f"if ({self.bits(1)}) {self.pick('break', 'continue')};"
            return self.assignment(target, sign)
        return self.pick(
            lambda: f"if ({self.expression(1)}) begin {inner()} end",
            lambda: f"if ({self.expression(1)}) begin {inner()} end else {inner()}",
            lambda: f"begin {inner()} {inner()} end",
            lambda: self.case(inner),
            lambda: self.loop(target, sign, lambda: inner(in_loop=True)),
        )()

    def assignment(self, target, sign):
        left = self.part(target) if self.chance(0.4) else target.name
        if self.modern and sign == "=" and self.chance(0.3):
            if self.chance(0.2):
                return f"{left}{self.pick('++', '--')};"
            sign = self.pick("+=", "-=", "*=", "&=", "|=", "^=", "<<=", ">>=", ">>>=")
            return f"{left} {sign} {self.bits(2) if sign[0] in '<>' else self.expression()};"
        return f"{left} {sign} {self.expression()};"

    def case(self, arm):
        def joined(marks):
            pieces = [self.bits(1), self.wildcards(2, marks)]
            self.rng.shuffle(pieces)
            return f"{{{', '.join(pieces)}}}"

        def unsigned():
            return f"{{{self.pick(self.rng.choice(self.signals).name, self.literal())}}}"

        # Verilator 5.006 takes wildcards only from a constant label, cannot build a label with a
        # varying index, and extends signs in a `case` that mixes signed and unsigned values.
        forms = [
            (f"case ({self.bits(3)})", lambda: self.pick(self.literal(3), self.bits(3))),
            (f"case ($unsigned({self.expression(1)}))", unsigned)
            if self.modern
            else (f"case ({self.expression(1)})", self.operand),
            ("case (1'b1)", lambda: self.bits(1)),
            (f"casez ({self.bits(3)})", lambda: self.wildcards(3) if self.modern else joined("?")),
            (
                f"casex ({self.bits(3)})",
                lambda: self.wildcards(3, "x?") if self.modern else joined("x"),
            ),
        ]
        if self.modern:
            forms.append((f"case ({self.bits(3)}) inside", lambda: self.inside_item(3)))
        head, label = self.rng.choice(forms)
        arms = [
            f"{', '.join(label() for _ in range(self.pick(1, 1, 2)))}: begin {arm()} end"
            for _ in range(self.rng.randint(1, 3))
        ]
        if self.chance(0.6):
            arms.append(f"default: {arm()}")
            head = "priority " * (self.modern and self.chance(0.3)) + head
        return f"{head} {' '.join(arms)} endcase"

    def loop(self, target, sign, body):
        counter, count = self.fresh("i"), self.rng.randint(1, min(target.width, 4))
        each = f"{target.name}[{counter} + {target.low}] {sign} {self.expression(1)} ^ {counter};"
        steps = f"begin {body()} {each * self.chance(0.7)} end"
        if self.modern:
            upwards = f"int {counter} = 0; {counter} < {count}; {counter}++"
            downwards = f"int {counter} = {count - 1}; {counter} >= 0; {counter} -= 1"
            return f"for ({self.pick(upwards, downwards)}) {steps}"
        start, test, step = f"{counter} = 0", f"{counter} < {count}", f"{counter} = {counter} + 1"
        loop = self.pick(
            f"for ({start}; {test}; {step}) {steps}",
            f"{start}; while ({test}) begin {steps} {step}; end",
        )
        if self.chance(0.03):
            loop = f"{start}; repeat ({count}) begin {steps} {step}; end"
        label = self.fresh("loop")
        if self.in_routine:
            return f"begin : {label} integer {counter}; {loop} end"
        # Icarus lets other blocks run during a named one, which can then miss a change.
        self.lines.append(f"integer {counter};")
        return f"begin {loop} end"

    def combinational(self, body):
        """`a` is read first, since a simulator never runs an `always @*` that reads nothing."""
        if self.modern:
            return f"always_comb begin {body} end"
        copy = self.fresh("unused")
        return f"reg [7:0] {copy}; always @* begin {copy} = a; {body} end"

    def clocked(self, reset, work, edges="posedge clk"):
        keyword = "always_ff" if self.modern and self.chance(0.5) else "always"
        if "resetn" in edges and self.chance(0.05):
            return f"{keyword} @({edges}) if (resetn) begin {work} end else begin {reset} end"
        return f"{keyword} @({edges}) if (!resetn) begin {reset} end else begin {work} end"

    # Steps

    def wire(self, value=None):
        signal = self.new_signal()
        self.lines.append(f"wire {signal.type} {signal.name} = {value or self.expression(3)};")
        self.signals.append(signal)

    def split(self):
        one, other = self.new_signal(), self.new_signal()
        self.lines += [f"wire {signal.type} {signal.name};" for signal in (one, other)]
        self.lines.append(f"assign {{{one.name}, {other.name}}} = {self.expression()};")
        self.signals += [one, other]

    def gates(self):
        output, kind = self.fresh("g"), self.pick("and", "or", "xor", "nand", "nor", "xnor")
        inputs = ", ".join(self.bits(1) for _ in range(self.rng.randint(2, 3)))
        self.lines.append(f"wire {output}; {kind} ({output}, {inputs});")
        self.wire(output)

    def parameter(self):
        signal = self.new_signal()
        value = f"{self.literal()} {self.pick(*ARITHMETIC, *SHIFTS)} {self.literal(3)}"
        self.lines.append(f"localparam {signal.type} {signal.name} = {value};")
        self.signals.append(signal)

    def block(self):
        signal = self.new_signal()
        first = f"{signal.name} = {self.expression()};"
        self.signals.append(signal)
        body = f"{first} {self.statement(signal, '=', 3)}"
        self.lines += [f"{self.reg} {signal.type} {signal.name};", self.combinational(body)]

    def register(self):
        signal, temporary = self.new_signal(), self.new_signal()
        self.signals.append(signal)
        first = f"{temporary.name} = {self.expression()};"
        self.signals.append(temporary)
        work = f"{first} {self.statement(temporary, '=', 1)} {self.statement(signal, '<=', 3)}"
        self.signals.pop()
        edges = "posedge clk" + " or negedge resetn" * self.chance(0.3)
        self.lines += [f"{self.reg} {s.type} {s.name};" for s in (signal, temporary)]
        self.lines.append(self.clocked(f"{signal.name} <= {self.literal()};", work, edges))

    def memory(self):
        word, low, size = self.new_signal(), self.pick(0, 0, 2), self.rng.randint(2, 5)
        ends = self.pick(f"{low}:{low + size - 1}", f"{low + size - 1}:{low}")

        def element():
            name = f"{word.name}[{self.index(low, size)}]"
            return Signal(name, word.left, word.right, word.signed)

        reset = " ".join(f"{word.name}[{low + n}] <= {self.literal()};" for n in range(size))
        work = " ".join(f"if ({self.bits(1)}) {self.assignment(element(), '<=')}" for _ in "12")
        self.lines += [f"{self.reg} {word.type} {word.name} [{ends}];", self.clocked(reset, work)]
        self.wire(self.pick(element().name, self.part(element())))

    def routine(self, result):
        """The inputs of a function or a task, and a body that reads only them."""
        outer, inputs = self.signals, [self.new_signal(8), self.new_signal()]
        self.signals, self.in_routine = list(inputs), True
        first = f"{result.name} = {self.expression()};"
        self.signals.append(result)
        body = f"{first} {self.statement(result, '=')}"
        self.signals, self.in_routine = outer, False
        return inputs, body

    def function(self):
        name, result = self.fresh("f"), self.new_signal()
        inputs, body = self.routine(result)
        end = f"{name} = {result.name};"
        if self.modern:
            end = f"if (^{inputs[1].name}) return {inputs[0].name}; return {result.name};"
        arguments = ", ".join(f"input {signal.type} {signal.name}" for signal in inputs)
        self.lines += [
            f"function {self.pick('', 'automatic ')}{self.new_signal().type} {name}({arguments});",
            f"  {self.reg} {result.type} {result.name}; begin {body} {end} end",
            "endfunction",
        ]
        self.functions.append((name, len(inputs)))
        self.wire(f"{name}({self.expression(1)}, {self.expression(1)})")

    def task(self):
        name, result = self.fresh("t"), self.new_signal()
        inputs, body = self.routine(result)
        arguments = "".join(f"input {signal.type} {signal.name}, " for signal in inputs)
        signal = Signal(self.fresh("s"), result.left, result.right, result.signed)
        self.lines += [
            f"task {name}({arguments}output {result.type} {result.name}); begin {body} end endtask",
            f"{self.reg} {signal.type} {signal.name};",
            self.combinational(f"{name}({self.operand()}, {self.operand()}, {signal.name});"),
        ]
        self.signals.append(signal)

    def generate(self):
        signal, counter = self.new_signal(), self.fresh("n")
        bit = f"assign {signal.name}[{counter} + {signal.low}] ="
        self.lines += [
            f"wire {signal.type} {signal.name}; genvar {counter};",
            f"for ({counter} = 0; {counter} < {signal.width}; {counter} = {counter} + 1)",
            f"  if ({counter} % 2) {bit} {self.expression(1)} >> {counter};",
            f"  else {bit} a[{counter} % 8] ^ {self.expression(1)};",
        ]
        self.signals.append(signal)

    def instance(self):
        """Its ports have other widths and signs than what they are connected to."""
        name, result, signal = self.fresh(f"{self.name}_part"), self.new_signal(), self.new_signal()
        given, other = self.new_signal(), self.new_signal()
        self.helpers.append(
            f"module {name} #(parameter P = 1) (input {given.type} p, input {other.type} q, "
            f"output {result.type} r);\n"
            f"  assign r = p {self.pick(*ARITHMETIC)} (q {self.pick(*ARITHMETIC)} P);\nendmodule\n"
        )
        self.lines += [
            f"wire {signal.type} {signal.name};",
            f"{name} #({self.literal()}) {self.fresh('part')} "
            f"(.p({self.operand()}), .q({self.operand()}), .r({signal.name}));",
        ]
        self.signals.append(signal)

    def struct(self):
        name, fields = self.fresh("r"), [self.new_signal() for _ in range(3)]
        members = [Signal(f"{name}.{f.name}", f.left, f.right, f.signed) for f in fields]
        start = self.pick(
            "'{" + ", ".join(f"{f.name}: {f.width}'({self.expression(1)})" for f in fields) + "}",
            "'{default: '1}",
            self.expression(),
        )
        self.signals += members
        body = f"{name} = {start}; {self.statement(self.rng.choice(members), '=')}"
        declared = " ".join(f"logic {field.type} {field.name};" for field in fields)
        self.lines += [
            f"typedef struct packed {{ {declared} }} {name}_t; {name}_t {name};",
            self.combinational(body),
        ]
        self.wire(f"{name} >> {self.bits(3)}")

    def enum(self):
        name = self.fresh("e")
        states = [f"{name.upper()}_{n}" for n in range(3)]
        values = ", ".join(map("{} = {}".format, states, self.rng.sample(range(8), 3)))
        arms = " ".join(
            f"{state}: if ({self.expression(1)}) {name} <= {self.pick(*states)};"
            for state in states
        )
        work = f"{self.pick('', 'unique ', 'priority ')}case ({name}) {arms} endcase"
        self.lines += [
            f"typedef enum logic [2:0] {{{values}}} {name}_t; {name}_t {name};",
            self.clocked(f"{name} <= {name}_t'({states[0]});", work),
        ]
        self.wire(f"{name} + ({name} == {states[1]})")

    def packed_array(self):
        name, width, low = self.fresh("p"), self.rng.randint(2, 5), self.pick(0, 0, 1)
        rows = self.pick(f"{low + 3}:{low}", f"{low}:{low + 3}")

        def row():
            return Signal(f"{name}[{self.index(low, 4)}]", width - 1)

        body = f"{name} = {self.expression()}; {self.statement(row(), '=', 1)}"
        self.lines += [f"logic [{rows}][{width - 1}:0] {name};", self.combinational(body)]
        self.wire(
            self.pick(name, row().name, self.part(row()), f"{name}[{self.index(low, 3)} +: 2]")
        )

    def unpacked_array(self):
        word, copy = self.new_signal(), self.fresh("c")
        first, second = (self.pick("[2]", "[1:0]") + self.pick("[3]", "[2:0]") for _ in "12")
        fill = f"foreach ({word.name}[i, j]) {word.name}[i][j] = {self.expression(1)} + 3 * i - j;"
        change = f"{word.name}[{self.index(0, 2)}][{self.index(0, 3)}] = {self.expression(1)};"
        self.lines += [
            f"logic {word.type} {word.name} {first}, {copy} {second};",
            self.combinational(f"{fill} {change} {copy} = {word.name};"),
        ]
        self.wire(f"{copy}[{self.index(0, 2)}][{self.index(0, 3)}]")

    def stream(self):
        signal = self.new_signal(12)
        order = self.pick("<<", ">>", "<< 2", "<< 3", "<< 4", "<< 5")
        value = f"{{{order} {{{self.bits(7)}, {self.bits(5)}}}}}"
        self.lines.append(f"logic {signal.type} {signal.name}; assign {signal.name} = {value};")
        self.signals.append(signal)
