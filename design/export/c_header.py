"""The register map as a C header."""

from collections.abc import Iterator

from lightsout.design.bus.register_map import REGISTERS, WORDS_PER_ROW, Register


def c_header() -> str:
    """One header serves every core. It is C99 and C++."""
    members, macros, offset = [], [], 0
    for register in REGISTERS:
        if gap := (register.offset - offset) // 4:
            members.append(f"    uint32_t reserved_{offset:03x}[{gap}];")
        offset = register.offset + 4 * register.count
        const = "const " * (register.access == "read")
        size = f"[{register.count}]" * (register.count > 1)
        members.append(f"    {const}volatile uint32_t {register.name}{size};")
        macros += ["", *_macros(register)]
    structure, definitions = "\n".join(members), "\n".join(macros)
    return f"""\
/* The registers of a lightsout Wishbone peripheral, whichever core it holds.
 * Written by lightsout. SPDX-License-Identifier: BSD-2-Clause */
#ifndef LIGHTSOUT_H
#define LIGHTSOUT_H

#include <stdint.h>

/* Point one of these at the peripheral's base address. */
typedef struct {{
{structure}
}} lightsout_registers;

#define LIGHTSOUT_WORDS_PER_ROW {WORDS_PER_ROW}u
{definitions}

#endif
"""


def _macros(register: Register) -> Iterator[str]:
    prefix = f"#define LIGHTSOUT_{register.name.upper()}"
    yield f"/* {register.name} ({register.access}). {register.words}".rstrip() + " */"
    yield f"{prefix}_OFFSET 0x{register.offset:03X}u"
    for name, field in register.fields.items():
        yield f"{prefix}_{name.upper()}_MASK 0x{field.mask:08X}u /* {field.words} */"
        yield f"{prefix}_{name.upper()}_SHIFT {field.low}"
        for meaning, value in field.values.items():
            yield f"{prefix}_{name.upper()}_{meaning.upper()} 0x{value:X}u"
