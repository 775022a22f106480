"""Simulated gates with PS/2 devices and a monitor plugged in. It touches only their ports."""

import struct
import zlib

import numpy as np

from lightsout.toolchain.gates.simulator import ALL


def number(lanes):
    """A port's value in each cycle."""
    return (lanes != 0) @ (1 << np.arange(lanes.shape[1]))


class Bench:
    """`devices` are keyed by the prefix of their pins. The registers power up at random."""

    def __init__(self, gates, hertz, devices, listen=lambda outputs: None):
        self.gates, self.megahertz, self.devices, self.listen = gates, hertz / 1e6, devices, listen
        self.scripts = {name: device.script() for name, device in devices.items()}
        self.waits = dict.fromkeys(devices, 0)
        rng = np.random.default_rng(0)
        registers = gates.netlist.registers.items()
        gates.power_up({n: rng.integers(0, 2, len(word), np.uint64) * ALL for n, word in registers})
        gates.run({}, 1)

    def wait(self, microseconds):
        while microseconds > 0:
            microseconds -= self._step(microseconds)

    def settle(self):
        """Run until the devices have nothing left to say or to hear."""
        for _ in range(100_000):
            self._step(max(20, *(wait or 0 for wait in self.waits.values())))
            devices = self.devices.values()
            if not any(d.outbox or d.busy or not (d.host_clock and d.host_data) for d in devices):
                return self.wait(100)
        raise AssertionError("the lines never came to rest")

    def inputs(self):
        levels = {"resetn": 1, "rx": 1}
        for name, device in self.devices.items():
            levels[f"{name}_clock"] = device.clock & device.host_clock
            levels[f"{name}_data"] = device.data & device.host_data
        return {name: np.full((1, 1), ALL * level) for name, level in levels.items()}

    def _step(self, most):
        for name, script in self.scripts.items():
            if not self.waits[name]:
                self.waits[name] = next(script)
        step = min(most, 1000, *(wait for wait in self.waits.values() if wait))
        outputs = self.gates.run(self.inputs(), round(step * self.megahertz))
        self.listen(outputs)
        for name, device in self.devices.items():
            self.waits[name] = self.waits[name] and self.waits[name] - step
            pulls = number(outputs[f"{name}_pull_clock"]) + 2 * number(outputs[f"{name}_pull_data"])
            for run in np.split(pulls, np.flatnonzero(np.diff(pulls)) + 1):
                device.watch(int(run[0] % 2 == 0), int(run[0] < 2), len(run) / self.megahertz)
        return step


class Monitor:
    """Finds the picture by the sync pulses, and holds them to the published timing."""

    def __init__(self):
        self.signals = None

    def listen(self, outputs):
        if self.signals is not None:
            names = ("vga_hsync", "vga_vsync", "vga_red", "vga_green", "vga_blue")
            self.signals.append(np.stack([number(outputs[name]) for name in names], axis=1))

    def frame(self, bench):
        """The colours, as 0xRGB, of each pixel as it is next shown. That takes 1/60 s."""
        self.signals = []
        bench.wait(16_700)
        signals, self.signals = np.concatenate(self.signals), None
        start = np.flatnonzero(np.diff(signals[:, 1]) == -1)[0] + 1
        lines = np.roll(signals[: 800 * 525], -start, axis=0).reshape(525, 800, 5)
        assert (lines[..., 0] == (np.arange(800) >= 96)).all()
        assert ((np.arange(525) >= 2) == lines[..., 1].T).all()
        colours = lines[..., 2:] @ [256, 16, 1]
        picture = colours[35:515, 144:784]
        assert np.count_nonzero(colours) == np.count_nonzero(picture)
        return picture


def save(picture, path):
    """Write a frame as a PNG file."""
    pixels = (picture[..., None] >> [8, 4, 0] & 15).astype(np.uint8) * 17
    chunks = [
        b"IHDR" + struct.pack(">2I5B", *picture.shape[::-1], 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels), 9),
        b"IEND",
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    framed = [struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks]
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
