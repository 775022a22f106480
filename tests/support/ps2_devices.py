"""PS/2 devices at the wire, written from the protocol and without the project's code.

A device's script is a generator. It yields the microseconds to wait, and meanwhile `clock` and
`data` say what it does with the lines. It holds the host to the protocol's timing as it goes.
"""

import collections


class Device:
    def __init__(self, half_period=30):
        self.half, self.plugged = half_period, True
        self.clock = self.data = 1
        self.host_clock = self.host_data = 1
        self.outbox, self.commands = collections.deque(), []
        self.busy = False
        self._inhibited = 0  # for how long the host held the clock low
        self._requested = False

    def watch(self, clock, data, microseconds):
        """Told what the host does with the lines, and for how long."""
        if self.plugged and not self.busy and clock:
            assert data or not self.host_data, "data fell without an inhibit"
        if not clock:
            self._inhibited += microseconds
        elif not self.host_clock:
            assert self._inhibited >= 100, "the inhibit is too short"
            assert not data and not self.host_data, "the start bit must precede the clock's release"
            self._inhibited, self._requested = 0, True
        self.host_clock, self.host_data = clock, data

    def script(self):
        while True:
            self.busy = False
            if self._requested and (self.host_data or not self.plugged):
                self._requested = False
            elif self._requested:
                self._requested, self.busy = False, True
                yield from self._receive()
            elif self.outbox and self.host_clock:
                self.busy = True
                item = self.outbox.popleft()
                yield from self._send(item) if isinstance(item, list) else [item]
            else:
                yield 50 if self.outbox or not self.host_clock else None

    def send(self, *codes):
        self.outbox.extend(frame(code) if isinstance(code, int) else code for code in codes)

    def pause(self, microseconds):
        self.outbox.append(microseconds)

    def _send(self, bits):
        for bit in bits:
            if not self.host_clock:  # inhibited: the frame is given up
                break
            self.data = bit
            yield self.half // 2
            self.clock = 0
            yield self.half
            self.clock = 1
            yield self.half // 2
        self.data = 1
        yield 50

    def _receive(self):
        bits = []
        yield 50
        for edge in range(11):
            self.clock, self.data = 0, int(edge < 10)
            yield self.half
            self.clock = 1
            bits.append(self.host_data)
            yield self.half
            assert self.host_data == bits[-1], "data changed while the clock was high"
        self.data = 1
        command = sum(bit << n for n, bit in enumerate(bits[:8]))
        assert bits[:10] == frame(command)[1:], "a bad frame from the host"
        self.commands.append(command)
        self.obey(command)
        yield 50


def frame(byte):
    bits = [byte >> n & 1 for n in range(8)]
    return [0, *bits, 1 - sum(bits) % 2, 1]


def bad_parity(byte):
    return [bit ^ (n == 9) for n, bit in enumerate(frame(byte))]


class Sleeper(Device):
    """It reports nothing until it is enabled. `self_test` is in microseconds."""

    def __init__(self, half_period=30, self_test=500):
        super().__init__(half_period)
        self.enabled, self.self_test = False, self_test

    def power_up(self):
        self.plugged, self.enabled = True, False
        self.pause(self.self_test)
        self.send(*self.GREETING)

    def obey(self, command):
        assert command in (0xFF, 0xF4)
        self.outbox.clear()
        self.send(0xFA)
        self.enabled = True
        if command == 0xFF:
            self.power_up()


class Keyboard(Sleeper):
    GREETING = (0xAA,)
    DIGITS = (0x45, 0x16, 0x1E, 0x26, 0x25, 0x2E, 0x36, 0x3D, 0x3E, 0x46)
    UP, DOWN, LEFT, RIGHT, DELETE = 0xE075, 0xE072, 0xE06B, 0xE074, 0xE071

    def tap(self, code):
        prefix = [code >> 8] * (code > 255)
        if self.enabled:
            self.send(*prefix, code & 255, *prefix, 0xF0, code & 255)


class Mouse(Sleeper):
    GREETING = (0xAA, 0x00)

    def report(self, right=0, up=0, buttons=0):
        assert self.enabled
        self.send(*packet(right, up, buttons))


def packet(right=0, up=0, buttons=0):
    return [buttons | 8 | (right < 0) << 4 | (up < 0) << 5, right & 255, up & 255]
