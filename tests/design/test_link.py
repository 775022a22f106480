"""The serial link at its pins, with the bit time of a real board."""

import itertools

import numpy as np
import pytest

from lightsout.design import LightsOut
from lightsout.design.fpga.system import System
from lightsout.design.link import frames
from lightsout.host.emulator import compiled
from lightsout.toolchain.gates.simulator import ALL

DIVISOR = round(12e6 / 115_200)
ID, PUZZLE = 0, 64


def frame(value, length):
    """Written from the manual, without the project's code."""
    crc = value << 21
    while crc.bit_length() > 21:
        crc ^= 0x302899 << crc.bit_length() - 22
    first, *rest = [(value << 21 | crc) >> 7 * n & 0x7F for n in reversed(range(length))]
    return bytes([0x80 | first, *rest])


def request(tag, address, word=None):
    return frame((tag << 14 | (word is not None) << 13 | address) << 35 | (word or 0), 13)


def reply(tag, word):
    return frame(tag << 35 | word, 11)


def levels(data, speed=1.0):
    bits = np.array([bit for byte in data for bit in (0, *(byte >> n & 1 for n in range(8)), 1)])
    return bits[np.arange(0, len(bits), speed / DIVISOR).astype(int).clip(max=len(bits) - 1)]


@pytest.fixture(scope="module")
def talk():
    """Powers the gateware up at random, gives it levels on `rx`, and returns the bytes on `tx`."""
    gates = compiled(System([LightsOut()], DIVISOR))
    rng = np.random.default_rng(0)

    def talk(*parts):
        registers = gates.netlist.registers.items()
        gates.power_up({n: rng.integers(0, 2, len(w), np.uint64) * ALL for n, w in registers})
        gates.run({}, 1)
        rx = np.concatenate([[1] * 9, *parts, [1] * 130 * DIVISOR]).astype(np.uint64)[:, None] * ALL
        tx = (gates.run({"resetn": np.full((1, 1), ALL), "rx": rx}, len(rx))["tx"] != 0).tobytes()
        received, end = [], 0
        while (start := tx.find(0, end)) >= 0:
            end = start + 10 * DIVISOR
            bits = [set(tx[n : n + DIVISOR]) for n in range(start, end, DIVISOR)]
            assert all(len(bit) == 1 for bit in bits) and bits[9] == {1}
            received.append(sum(bit.pop() << n for n, bit in enumerate(bits[1:9])))
        return bytes(received)

    return talk


def test_the_driver_writes_the_documented_frames():
    sent = frames.encode(frames.REQUEST, tag=0x12345, write=1, address=0x1ABC, data=0xDEADBEEF)
    assert sent == request(0x12345, 0x1ABC, 0xDEADBEEF)
    assert frames.decode(frames.REPLY, reply(7, 0xFFFFFFFF))["data"] == 0xFFFFFFFF
    for place, bit in itertools.product(range(11), range(8)):
        damaged = bytearray(reply(7, 9))
        damaged[place] ^= 1 << bit
        assert frames.decode(frames.REPLY, damaged) is None


@pytest.mark.parametrize("speed", [0.96, 1.0, 1.04])
def test_requests_may_come_back_to_back_from_a_clock_that_is_off(talk, speed):
    sent = b"".join(request(tag, ID) for tag in range(40))
    assert talk(levels(sent, speed)) == b"".join(reply(tag, 0x4C4F3101) for tag in range(40))


def test_words_beyond_the_last_core_read_as_0(talk):
    sent = request(1, 256 + PUZZLE, 31) + request(2, 8191) + request(3, PUZZLE)
    assert talk(levels(sent)) == reply(1, 0) + reply(2, 0) + reply(3, 0)


def test_a_damaged_request_has_no_effect_and_the_next_one_works(talk):
    write = request(1, PUZZLE, 0b10101)
    assert talk(levels(write + request(2, PUZZLE))).endswith(reply(2, 0b10101))
    for n, byte in enumerate(write):
        flipped = [bytes([byte ^ 1 << bit]) for bit in range(8)]
        damaged = [write[:n] + other + write[n + 1 :] for other in (b"", *flipped)] + [write[:n]]
        sent = b"".join(each + request(tag, PUZZLE) for tag, each in enumerate(damaged))
        assert talk(levels(sent)) == b"".join(reply(tag, 0) for tag in range(len(damaged)))


def test_a_glitch_or_a_break_is_no_byte(talk):
    sent, idle = request(1, ID), [1] * DIVISOR
    for fault in ([0] * (DIVISOR // 3), [0] * 33 * DIVISOR):
        assert talk(levels(sent[:5]), fault, idle, levels(sent[5:])) == reply(1, 0x4C4F3101)


def test_noise_on_the_wire_is_forgotten(talk):
    rng = np.random.default_rng(1)
    for _ in range(10):
        noise = np.repeat(rng.integers(0, 2, 500), rng.integers(1, 3 * DIVISOR, 500))
        assert talk(noise, [1] * 10 * DIVISOR, levels(request(1, ID))) == reply(1, 0x4C4F3101)
