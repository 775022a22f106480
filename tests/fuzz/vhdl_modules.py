"""Random, legal VHDL entities for `campaign.py`.

Expressions are built from the type that is wanted. An integer comes with its range, so that no
index, slice or divisor can stop a simulation. There is no `case?`, which GHDL 2.0 simulates
wrongly.
"""

import functools
import re
import subprocess
import tempfile
from pathlib import Path

RELATIONS = ["=", "/=", "<", "<=", ">", ">="]
LOGIC = ["and", "or", "xor", "nand", "nor", "xnor"]

DECLARATIONS = """
  subtype nibble is unsigned(3 downto 0);
  type state_t is (idle, one, two, three, last);
  type pair_t is record
    flag : std_logic; data : nibble; count : integer range -2 to 5;
  end record;
  type nibbles is array (integer range <>) of nibble;
  type grid_t is array (0 to 1, 2 downto 0) of nibble;
  type pairs_t is array (0 to 2) of pair_t;
  constant ROM : nibbles(-1 to 4) := (x"9", x"3", x"c", x"0", x"f", x"6");
  constant GRID : grid_t := ((x"1", x"2", x"3"), (x"d", x"e", x"7"));
  constant BLANK : pair_t := (flag => '1', data => x"5", count => -1);
  function pick(c : boolean; p, q : unsigned) return unsigned is
  begin
    if c then return p; end if;
    return q;
  end;
  function bit_of(c : boolean) return std_logic is
  begin
    if c then return '1'; else return '0'; end if;
  end;
  function within(n, least, most : integer) return integer is
  begin
    if n < least or n > most then return least; end if;
    return n;
  end;
  function first_one(v : unsigned) return natural is
    alias bits : unsigned(v'length - 1 downto 0) is v;
  begin
    for i in bits'reverse_range loop
      if bits(i) = '1' then return i; end if;
    end loop;
    return v'length;
  end;
  function field(v : unsigned; at, size : natural) return unsigned is
    constant bits : unsigned(v'length - 1 downto 0) := v;
  begin
    return bits(at * size + size - 1 downto at * size);
  end;
  procedure swap_if(c : boolean; p, q : inout nibble) is
    variable kept : nibble;
  begin
    if not c then return; end if;
    kept := p; p := q; q := kept;
  end;
  procedure drive(signal s : out nibble; value : nibble) is
  begin
    s <= value;
  end;
"""


def module(rng, name):
    synopsys = rng.random() < 0.2 and _has_synopsys()
    return (_Synopsys if synopsys else _Numeric)(rng).entity(name)


def _needed(code):
    """Those of DECLARATIONS that some code uses."""
    kept = ""
    for text in reversed(
        re.split(r"(?=\n  (?:\w*type|constant|function|procedure) )", DECLARATIONS)
    ):
        if (text and re.search(r"\w+ (\w+)", text)[1] in code + kept) or "state_t" in text:
            kept = text + kept
    return kept.rstrip()


@functools.cache
def _has_synopsys():
    """Debian's GHDL 6 comes without these packages."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "p.vhd").write_text(
            "library ieee; use ieee.std_logic_arith.all; package p is end;"
        )
        command = ["ghdl", "-s", "--std=08", "-fsynopsys", "p.vhd"]
        return not subprocess.run(command, cwd=folder, capture_output=True, timeout=60).returncode


class _Numeric:
    """An entity that uses numeric_std."""

    packages = "use ieee.numeric_std.all;"

    def __init__(self, rng):
        self.rng, self.count, self.listed = rng, 0, ""
        self.declarations, self.statements, self.results = [], [], []
        # What can be read so far.
        self.vectors = [("ua", 7, 0), ("ub", 7, 0)]  # unsigned, with the left and right bounds
        self.integers, self.arrays, self.pairs, self.states = [], [("ROM", -1, 4)], [], []

    def entity(self, name):
        for _ in range(self.one(1, 1, 1, 2)):
            self.one(self.generated, *[self.concurrent, self.combinational, self.clocked] * 3)
        shown = "\n    xor ".join(self.shown(*result) for result in self.results)
        lines = "\n  ".join
        declarations = _needed(lines([*self.declarations, *self.statements, shown]))
        return f"""library ieee; use ieee.std_logic_1164.all; {self.packages}
entity {name} is
  port (clk, resetn : in std_logic; a, b : in std_logic_vector(7 downto 0);
        y : out std_logic_vector(15 downto 0));
end;
architecture rtl of {name} is{declarations}
  signal ua, ub : unsigned(7 downto 0);
  {lines(self.declarations)}
begin
  ua <= unsigned(a); ub <= unsigned(b);
  {lines(self.statements)}
  y <= {shown};
end;
"""

    def shown(self, text, width):
        before = self.rng.randint(0, 16 - width)
        return f'("{"0" * before}" & std_logic_vector({text}) & "{"0" * (16 - width - before)}")'

    def one(self, *choices):
        choice = self.rng.choice(choices)
        return choice() if callable(choice) else choice

    def fresh(self, letter):
        self.count += 1
        return f"{letter}{self.count}"

    def digits(self, width, alphabet="01"):
        return '"' + "".join(self.rng.choices(alphabet, k=width)) + '"'

    def width(self):
        return self.rng.randint(1, 9)

    # Expressions. `depth` is how many more operators may be nested.

    def resized(self, text, width, sign="unsigned"):
        return f"resize({text}, {width})"

    def from_integer(self, text, width, sign):
        return f"to_{sign}({text}, {width})"

    def to_integer(self, text):
        return f"to_integer({text})"

    def leaf(self, width):
        fitting = [v for v in self.vectors if abs(v[1] - v[2]) + 1 >= width]
        if not fitting:
            return self.resized(self.leaf(8), width)
        if self.rng.random() < 0.01:
            return f"unsigned'({self.digits(width)})"
        name, left, right = self.rng.choice(fitting)
        low = self.rng.randint(min(left, right), max(left, right) - width + 1)
        return self.slice(name, left < right, low + width - 1, low)

    def slice(self, name, rising, high, low):
        return f"{name}({low} to {high})" if rising else f"{name}({high} downto {low})"

    def moving_slice(self, vector, width, depth):
        name, left, right = vector
        room = abs(left - right) + 1 - width
        stride = self.rng.randint(1, max(1, min(room, 5)))
        steps = self.rng.randint(min(1, room), room // stride)
        base = min(left, right) + self.rng.randint(0, room - steps * stride)
        i, top = self.index(0, steps, depth), base + steps * stride
        forms = [
            lambda extra: f"{stride} * {i} + {base + extra}",
            lambda extra: f"{base + extra} + {i} * {stride}",
            lambda extra: f"{top + extra} - {stride} * {i}",
            lambda extra: f"({steps} - {i}) * {stride} + {base} + {extra}",
            lambda extra: f"({i} + 1) * {stride} + ({base + extra - stride})",
        ]
        if base > min(left, right):
            j = self.index(0, 1, 0)
            forms.append(lambda extra: f"{stride} * {i} - {j} + {base + extra}")
        form = self.rng.choice(forms)
        return self.slice(name, left < right, form(width - 1), form(0))

    def unsigned(self, width, depth=1):
        if depth <= 0:
            return self.leaf(width)
        u, d, rng = self.unsigned, depth - 1, self.rng
        part = rng.randint(1, width)
        choices = [
            lambda: self.logical(width, d),
            lambda: f"pick({self.boolean(d)}, {u(width, d)}, {u(width, d)})",
            lambda: f"unsigned({self.signed(width, d)})",
            lambda: self.resized(u(self.width(), d), width),
            lambda: self.resized(self.nibble(d), width),
            lambda: self.from_integer(self.natural(d)[0], width, "unsigned"),
            *[lambda: self.arithmetic("unsigned", width, d)] * 4,
        ]
        if part < width:
            choices.append(lambda: f"unsigned'({u(part, d)} & {u(width - part, d)})")
            choices.append(lambda: f"unsigned'({self.bit(d)} & {u(width - 1, d)})")
        if wider := [v for v in self.vectors if abs(v[1] - v[2]) >= width]:
            choices += [lambda: self.moving_slice(rng.choice(wider), width, d)] * 2
            choices.append(lambda: f"field(ua & ub, {self.index(0, 16 // width - 1, d)}, {width})")
        return self.one(*choices)

    def logical(self, width, d):
        p, q = self.unsigned(width, d), self.unsigned(width, d)
        return f"({p} {self.one(*LOGIC)} {self.one('', 'not ')}{q})"

    def signed(self, width, depth=2):
        if depth <= 0:
            return f"signed({self.leaf(width)})"
        d = depth - 1
        return self.one(
            lambda: f"signed({self.unsigned(width, d)})",
            lambda: f"signed'({self.one('-', 'abs ')}{self.signed(width, d)})",
            lambda: self.resized(self.signed(self.width(), d), width, "signed"),
            lambda: self.from_integer(self.integer(d)[0], width, "signed"),
            *[lambda: self.arithmetic("signed", width, d)] * 3,
        )

    def arithmetic(self, sign, width, d):
        vector, rng = getattr(self, sign), self.rng
        v, other = vector(width, d), vector(rng.randint(1, width), d)
        n = (self.natural if sign == "unsigned" else self.integer)(d)[0]
        plus, divide = self.one("+", "-"), self.one("/", "mod", "rem")
        odd = f"{sign}'({vector(self.width(), d)} & '1')"
        divisor = self.index(1, self.one(3, 9, 300), d)
        divisor = f"(-{divisor})" if sign == "signed" and rng.random() < 0.4 else divisor
        shift = self.one("shift_left", "shift_right", "rotate_left", "rotate_right")
        return self.one(
            f"({v} {plus} {other})",
            f"({other} {plus} {v})",
            f"({v} {plus} {n})",
            f"({n} {plus} {v})",
            lambda: f"({v} {plus} {self.bit(d)})",
            self.resized(self.one(f"{v} * {other}", f"{v} * {n}", f"{n} * {v}"), width),
            self.resized(self.one(f"{v} {divide} {odd}", f"{n} {divide} {odd}"), width),
            f"({v} {divide} {divisor})",
            lambda: f"{shift}({v}, {self.index(0, 11, d)})",
            lambda: f"({v} {self.one('sll', 'srl', 'rol', 'ror')} {self.index(-4, 9, d)})",
            f"{self.one('minimum', 'maximum')}({v}, {self.one(other, n)})",
        )

    def nibble(self, d):
        name, low, high = self.rng.choice(self.arrays)
        return self.one(
            lambda: f"{name}({self.index(low, high, d)})",
            lambda: f"GRID({self.index(0, 1, d)}, {self.index(0, 2, d)})",
            lambda: f"{self.pair(d)}.data",
        )

    def pair(self, d):
        name = self.one("BLANK", *self.pairs * 4)
        return f"{name}({self.index(0, 2, d)})" if name[0] == "t" else name

    def integer(self, depth=2):
        """The text, and the least and the most that it can be."""
        rng, d = self.rng, depth - 1
        if depth <= 0:
            n, width = self.one(1, 2, 7, 8, 0, rng.randint(-20, 300)), rng.randint(1, 5)
            half = 2 ** (width - 1)
            return self.one(
                (f"({n})", n, n),
                (self.to_integer(self.leaf(width)), 0, 2 * half - 1),
                (self.to_integer(self.signed(width, 0)), -half, half - 1),
                *self.integers,
            )
        (p, low, high), (q, least, most) = self.integer(d), self.integer(0)
        n, size = self.one(2, 3, 4, 5, 8), max(-low, high)
        bound, width = size * max(-least, most), self.width()
        return self.one(
            (f"({p} + {q})", low + least, high + most),
            (f"({p} - {q})", low - most, high - least),
            (f"({p} * {q})", -bound, bound) if bound < 10**6 else (p, low, high),
            (f"({p} {self.one('/', 'rem')} {n})", -size, size),
            (f"({p} mod (-{n}))", -n, 0),
            (f"(abs {p})", 0, size),
            (f"(-{p})", -high, -low),
            (f"maximum({p}, {q})", max(low, least), max(high, most)),
            lambda: (self.to_integer(self.unsigned(width, d)), 0, 2**width - 1),
            lambda: (f"first_one({self.unsigned(width, d)})", 0, width),
            lambda: (f"{self.pair(d)}.count", -2, 5),
            lambda: (f"boolean'pos({self.boolean(d)})", 0, 1),
            lambda: (f"state_t'pos({self.state()})", 0, 4),
        )

    def natural(self, depth):
        text, low, high = self.integer(depth)
        return (text, low, high) if low >= 0 else (f"({text} + {-low})", 0, high - low)

    def index(self, least, most, depth):
        text, low, high = self.integer(min(depth, self.one(0, 0, 1)))
        if least <= low and high <= most:
            return text
        # A divider is the slowest thing to read, so most wrap at a power of two.
        count = most - least + 1
        count = count if self.rng.random() < 0.03 else 2 ** (count.bit_length() - 1)
        least += self.rng.randint(0, most - least + 1 - count)
        wrapped = f"({text} mod {count})"
        if count == 1 or self.rng.random() < 0.1:
            return f"within({text}, {least}, {most})"
        return f"({wrapped} + ({least}))" if least else wrapped

    def state(self):
        return self.one("idle", "two", "last", *self.states * 3)

    def bit(self, depth=1):
        name, left, right = self.rng.choice(self.vectors)
        low, high, d = min(left, right), max(left, right), depth - 1
        if depth <= 0:
            return f"{name}({self.rng.randint(low, high)})"
        return self.one(
            lambda: f"{name}({self.index(low, high, d)})",
            lambda: f"({self.bit(d)} {self.one(*LOGIC)} {self.bit(d)})",
            lambda: f"bit_of({self.boolean(d)})",
            lambda: f"{self.pair(d)}.flag",
            lambda: f"({self.one(*LOGIC)} (a {self.one(*LOGIC)} {self.digits(8)}))",
            lambda: f"(a {self.one('?=', '?/=')} {self.digits(8, '01---')})",
            lambda: self.matching(d),
        )

    def matching(self, d):
        sign, width = self.one("unsigned", "signed"), self.width()
        equal = self.one("?=", "?/=")
        return self.one(
            lambda: (
                f"({sign}(a({width % 8} downto 0)) {equal} {self.digits(self.width(), '01--')})"
            ),
            lambda: f"(b(2) {equal} '{self.one(*'01-')}')",
            lambda: self.comparison(d, "?"),
            f"bit_of(std_match(ub, {self.digits(8, '01---')}))",
        )

    def comparison(self, d, mark=""):
        sign = self.one("unsigned", "signed")
        vector = getattr(self, sign)
        number = (self.natural if sign == "unsigned" else self.integer)(d)[0]
        sides = [vector(self.rng.randint(1, 5), d), self.one(number, vector(self.width(), d))]
        self.rng.shuffle(sides)
        return f"({sides[0]} {mark}{self.one(*RELATIONS)} {sides[1]})"

    def boolean(self, depth=1):
        d, relation = depth - 1, self.one(*RELATIONS)
        if depth <= 0:
            return f"({self.bit(0)} = '{self.one(*'01')}')"
        return self.one(
            *[lambda: self.comparison(d)] * 3,
            lambda: f"({self.bit(depth)} {self.one('=', '/=')} '1')",
            lambda: f"({self.integer(d)[0]} {relation} {self.integer(d)[0]})",
            lambda: f"(state_t'val({self.to_integer(self.leaf(2))}) {relation} {self.state()})",
            lambda: f"({self.boolean(d)} {self.one(*LOGIC)} not {self.boolean(d)})",
        )

    # Objects and statements.

    def declare(self, keyword, into):
        """A new object: its name, its type's kind and bounds, and a constant for it."""
        rng, kind = self.rng, self.one(*"vvvvimpts")
        name, low = self.fresh(kind), rng.randint(-3, 3)
        high = low + rng.randint(1, 5)
        if kind == "v":
            low = self.one(0, 0, 1, 5)
            high = low + rng.randint(1, 15)
        left, right = self.one((low, high), (high, low))
        span = f"{left} {'to' if left < right else 'downto'} {right}"
        mark, constant = {
            "v": (f"unsigned({span})", self.digits(high - low + 1)),
            "i": (f"integer range {low} to {high}", str(rng.randint(low, high))),
            "m": (f"nibbles({span})", f"(others => {self.digits(4)})"),
            "p": ("pair_t", "BLANK"),
            "t": ("pairs_t", "(others => BLANK)"),
            "s": ("state_t", self.one("idle", "three")),
        }[kind]
        into.append(f"{keyword} {name} : {mark};")
        return name, left, right, constant

    def offer(self, thing):
        """Let later expressions read an object."""
        name, left, right, _ = thing
        low, high = sorted((left, right))
        match name[0]:
            case "v":
                self.vectors.append((name, left, right))
            case "i":
                self.integers.append((name, low, high))
            case "m":
                self.arrays.append((name, low, high))
            case "s":
                self.states.append(name)
            case _:
                self.pairs.append(name)

    def publish(self, thing):
        """Let `y` show a signal."""
        name, left, right, _ = thing
        low, high = sorted((left, right))
        pair = f"{name}({self.index(0, 2, 0)})" if name[0] == "t" else name
        count = self.from_integer(f"{pair}.count", 4, "signed")
        self.results.append(
            {
                "v": (name, high - low + 1),
                "i": (self.from_integer(name, 5, "signed"), 5),
                "m": (f"{name}({self.index(low, high, 0)})", 4),
                "s": (self.from_integer(f"state_t'pos({name})", 3, "unsigned"), 3),
            }.get(name[0], (f"unsigned'({pair}.flag & {pair}.data & unsigned({count}))", 9))
        )

    def target(self, thing, whole=False):
        """Some part of an object, and a function that makes values for it."""
        name, left, right, constant = thing
        low, high = sorted((left, right))
        width, part = high - low + 1, self.rng.randint(1, high - low)
        nibble = functools.partial(self.unsigned, 4)
        if name[0] == "i":
            return name, lambda: self.index(low, high, 1)
        if name[0] == "s":
            return name, self.state
        if name[0] == "v":
            start = self.rng.randint(low, high - part + 1)
            choices = [
                (name, lambda: self.unsigned(width, self.one(1, 2))),
                (
                    self.slice(name, left < right, start + part - 1, start),
                    lambda: self.unsigned(part),
                ),
                (self.moving_slice(thing[:3], part, 1), lambda: self.unsigned(part, 1)),
                (f"{name}({self.index(low, high, 1)})", self.bit),
            ]
        elif name[0] == "m":
            element = f"{name}({self.index(low, high, 1)})"
            choices = [
                (name, lambda: f"({low} => {nibble()}, others => {self.digits(4)})"),
                (element, nibble),
                (f"{element}({self.index(0, 3, 0)})", self.bit),
                (self.moving_slice((element, 3, 0), 2, 0), lambda: self.unsigned(2, 1)),
            ]
        else:
            pair = f"{name}({self.index(0, 2, 1)})" if name[0] == "t" else name
            choices = [
                (name, lambda: constant),
                (pair, lambda: f"({self.bit()}, {nibble()}, {self.index(-2, 5, 1)})"),
                (f"{pair}.data", nibble),
                (f"{pair}.count", lambda: self.index(-2, 5, 1)),
                (f"{pair}.flag", self.bit),
            ]
        return choices[0] if whole else self.rng.choice(choices)

    def selector(self):
        """An expression for a `case`, and choices for it."""
        at = self.rng.randint(0, 5)
        return self.one(
            (f"a({at + 2} downto {at})", ['"000" | "101"', '"011"', "others"]),
            (f"b({at + 1} downto {at})", ['"00"', '"01"', '"10"', '"11"', "others"]),
            (f"integer'({self.index(-3, 6, 1)})", ["-3 to -1", "0 | 5", "3 downto 2", "others"]),
            (f"state_t'({self.state()})", ["idle | last", "one to two", "three"]),
        )

    def sequence(self, things, depth, loop=""):
        count = self.one(1, 1, 2)
        return "\n    ".join(self.sequential(things, depth, loop) for _ in range(count))

    def sequential(self, things, depth, loop):
        """`things` has each object that may be assigned, with its `<=` or `:=`."""
        thing, arrow = self.rng.choice(things)
        target, value = self.target(thing)

        def inner(loop=loop):
            return self.sequence(things, depth - 1, loop)

        def case():
            selector, choices = self.selector()
            arms = "".join(f"\n    when {c} => {self.one(inner, inner, 'null;')}" for c in choices)
            return f"case {selector} is{arms}\n    end case;"

        def repeat():
            label, n = self.fresh("loop"), self.fresh("n")
            self.integers.append((n, 0, 2))
            body = f"{inner(label)}\n    {inner(label)}"
            self.integers.pop()
            return f"{label} : for {n} in {self.one('0 to 2', '2 downto 0')} loop {body} end loop;"

        choices = [lambda: f"{target} {arrow} {value()};"] * 3
        if arrow == "<=" or self.listed != "(all)":  # GHDL 2.0's simulator crashes on the other
            first = f"{target} {arrow} {value()} when {self.boolean()}"
            choices += [f"{first};", lambda: f"{first} else {value()};"]
        if loop:
            leave = f"{self.one('exit', 'next')} {self.one(loop, '')}"
            choices += [lambda: f"{leave} when {self.boolean()};"] * 2
        if thing[0][0] == "m" and arrow == ":=":
            ends = f"{thing[0]}({thing[1]}), {thing[0]}({thing[2]})"
            choices.append(lambda: f"swap_if({self.boolean()}, {ends});")
        if thing[0][0] == "p" and arrow == "<=":
            choices.append(lambda: f"drive({thing[0]}.data, {self.unsigned(4)});")
        if depth > 0:
            choices += [
                lambda: f"if {self.boolean()} then {inner()} end if;",
                lambda: (
                    f"if {self.boolean()} then {inner()}\n    elsif {self.boolean()} then "
                    f"{inner()}\n    else {inner()} end if;"
                ),
                case,
                repeat,
            ]
        return self.one(*choices)

    def concurrent(self):
        thing = self.declare("signal", self.declarations)
        target, value = self.target(thing, whole=True)
        selector, choices = self.selector()
        arms = ", ".join(f"{value()} when {choice}" for choice in choices)
        self.statements.append(
            self.one(
                f"{target} <= {value()};",
                f"{target} <= {value()} when {self.boolean(2)} else {value()};",
                f"with {selector} select {target} <= {arms};",
            )
        )
        self.publish(thing)
        self.offer(thing)

    def generated(self):
        """A chain, whose first element has no driver."""
        name, n, alias = self.fresh("m"), self.fresh("n"), self.fresh("v")
        self.declarations.append(
            f"signal {name} : nibbles(0 to 3) := (others => {self.digits(4)});"
        )
        self.declarations.append(f"alias {alias} : unsigned(1 to 4) is {name}(3);")
        self.integers.append((n, 1, 3))
        step = f"{name}({n}) <= {name}({n} - 1) + {self.unsigned(4)};"
        self.integers.pop()
        self.statements.append(
            f"{self.fresh('g')} : for {n} in 1 to 3 generate {step} end generate;"
        )
        for thing in ((name, 0, 3, ""), (alias, 1, 4, "")):
            self.publish(thing)
            self.offer(thing)

    def process(self, write):
        """`write` is given the objects, and returns the sensitivity list and the body."""
        variables = []
        things = [(self.declare("signal", self.declarations), "<=") for _ in range(self.one(1, 2))]
        things += [(self.declare("variable", variables), ":=") for _ in range(self.one(0, 1, 2))]
        pools = [self.vectors, self.integers, self.arrays, self.pairs, self.states]
        sizes = [len(pool) for pool in pools]
        listed, body = write(things)
        self.statements.append(
            f"process {listed} {' '.join(variables)} begin\n    {body}\n  end process;"
        )
        for pool, size in zip(pools, sizes, strict=True):
            del pool[size:]
        for thing, arrow in things:
            if arrow == "<=":
                self.publish(thing)
                self.offer(thing)

    def constants(self, things):
        return " ".join(f"{thing[0]} {arrow} {thing[3]};" for thing, arrow in things)

    def combinational(self):
        def write(things):
            defaults = self.constants(things)
            for thing, arrow in things:
                if arrow == ":=":
                    target, value = self.target(thing, whole=self.rng.random() < 0.5)
                    defaults += f" {target} := {value()};"
                    self.offer(thing)
            self.listed = "(all)"
            return "(all)", f"{defaults}\n    {self.sequence(things, self.one(0, 1, 1, 1, 2))}"

        self.process(write)

    def clocked(self):
        def write(things):
            for thing, _ in things:
                self.offer(thing)
            self.listed = ""
            reset, body = self.constants(things), self.sequence(things, self.one(0, 1, 1, 1, 2))
            edge = self.one("rising_edge(clk)", "clk'event and clk = '1'")
            enable = self.one("", "", f" and {self.boolean()}")
            synchronous = f"if resetn = '0' then {reset} else {body} end if;"
            first, others = self.constants(things[:1]), self.constants(things[1:])
            low, high = "resetn = '0'", "resetn = '1'"
            return self.one(
                ("(clk)", f"if {edge} then {synchronous} end if;"),
                ("(clk)", f"if {edge} then {body} if {low} then {reset} end if; end if;"),
                ("(clk)", f"if {edge} and {low} then {reset} elsif {edge} then {body} end if;"),
                (
                    "(clk)",
                    f"if {edge} then {body} end if; if {low} and {edge} then {reset} end if;",
                ),
                ("", f"wait until {self.one(edge, 'clk = ' + repr('1'))}; {synchronous}"),
                (
                    "(clk, resetn)",
                    f"if {low} then {reset} elsif {edge}{enable} then {body} end if;",
                ),
                (
                    "(resetn, clk)",
                    f"if {high} then if {edge} then {body} end if; else {reset} end if;",
                ),
                (
                    "(clk, resetn)",
                    f"if {edge} then {body} if {low} then {others} end if; end if; "
                    f"if {low} then {first} end if;",
                ),
            )

        self.process(write)


class _Synopsys(_Numeric):
    """An entity that uses std_logic_arith, and std_logic_unsigned or std_logic_signed."""

    def __init__(self, rng):
        super().__init__(rng)
        self.plain = self.one("unsigned", "unsigned", "signed")
        self.packages = f"use ieee.std_logic_arith.all; use ieee.std_logic_{self.plain}.all;"

    def resized(self, text, width, sign="unsigned"):
        return f"conv_{sign}({text}, {width})"

    from_integer = resized

    def to_integer(self, text):
        return f"conv_integer({text})"

    def vector(self, width, d):
        return f"std_logic_vector({self.unsigned(width, d)})"

    def logical(self, width, d):
        return f"unsigned({self.vector(width, d)} {self.one(*LOGIC)} not {self.vector(width, d)})"

    def arithmetic(self, sign, width, d):
        vector, plus, n = getattr(self, sign), self.one("+", "-"), self.integer(d)[0]
        v, other = vector(width, d), vector(self.rng.randint(1, width), d)
        p, q = self.vector(width, d), self.vector(self.rng.randint(1, width), d)
        mixed = (
            f"{self.signed(self.width(), d)} {self.one(*'+-*')} {self.unsigned(self.width(), d)}"
        )
        own = self.one(f"{v} {plus} {other}", f"{v} {plus} {n}", f"{n} {plus} {v}")
        plain = self.one(
            *(f"{p} {plus} {q}", f"{p} {plus} {n}", f"{n} {plus} {p}", f"{p} {plus} {self.bit(d)}"),
            f"{self.one('shl', 'shr')}({p}, {self.vector(3, d)})",
            f"{self.one('ext', 'sxt')}({p} * {q}, {width})",
            f"conv_std_logic_vector({self.one(n, other)}, {width})",
        )
        return self.one(
            f"{sign}'({own})",
            *[f"{sign}(std_logic_vector'({plain}))"] * 2,
            self.resized(f"signed'({mixed})", width, sign),
            f"{self.one('shl', 'shr')}({v}, {self.unsigned(3, d)})",
        )

    def comparison(self, d, mark=""):
        vector = self.rng.choice([self.unsigned, self.signed, self.vector, self.vector])
        sides = [vector(self.rng.randint(1, 5), d), self.one(self.integer(d)[0], vector(4, d))]
        self.rng.shuffle(sides)
        return f"({sides[0]} {self.one(*RELATIONS)} {sides[1]})"

    def matching(self, d):
        return self.bit(d)
