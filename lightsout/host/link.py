"""Reads and writes a board's registers over a serial line that may lose or garble anything."""

import contextlib
import errno
import os
import random
import re
import termios
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from lightsout.design.link import frames
from lightsout.toolchain import nextpnr
from lightsout.toolchain.errors import Refused, ToolError

if TYPE_CHECKING:
    import serial

PATIENCE = 4.0
"""For how many seconds a device may give no good reply."""

_POLL = 0.02
_FIRST_RETRY, _SLOWEST_RETRY = 0.1, 0.5  # seconds without a reply
_REPLY = re.compile(rb"[\x80-\xff][\x00-\x7f]{%d}" % (frames.length(frames.REPLY) - 1))


Request = Mapping[str, int]
"""The fields of a request frame, but for its tag."""


def reading(address: int) -> Request:
    return {"address": address}


def writing(address: int, word: int) -> Request:
    return {"write": 1, "address": address, "data": word}


class Link:
    """Sends requests back to back, since each wait for a reply costs a USB bridge's latency.

    The board needs no buffer for that: a reply is shorter than the next request.
    """

    def __init__(self, port: "serial.Serial") -> None:
        self._port = port
        # Replies to an earlier host may still be on their way, and must not be taken for ours.
        self._tag = random.SystemRandom().getrandbits(frames.TAG_WIDTH)

    def run(self, *steps: Sequence[Request]) -> list[list[int]]:
        """The words that each step's requests read. On a sound line it takes one round trip.

        If a reply is missing, a later step may have run without an earlier one. All the steps are
        then run again, each only when the one before is complete. So they must bear repeating
        from the first, and the requests within a step may take effect in any order.
        """
        tagged = [self._tagged(step) for step in steps]
        at_once = {tag: frame for step in tagged for tag, frame in step.items()}
        words = self._exchange(at_once, resending=False)
        if len(words) < len(at_once):
            tagged = [self._tagged(step) for step in steps]  # late replies must not count
            for step in tagged:
                words |= self._exchange(step, resending=True)
        return [[words[tag] for tag in step] for step in tagged]

    def _tagged(self, requests: Sequence[Request]) -> dict[int, bytes]:
        """Their frames, each under a new tag."""
        tagged = {}
        for request in requests:
            self._tag = (self._tag + 1) % 2**frames.TAG_WIDTH
            tagged[self._tag] = frames.encode(frames.REQUEST, tag=self._tag, **request)
        return tagged

    def _exchange(self, sent: Mapping[int, bytes], resending: bool) -> dict[int, int]:
        """The word for each tag. When replies stop coming, it sends the rest again, or gives up."""
        words: dict[int, int] = {}
        heard, pause = bytearray(), _FIRST_RETRY
        self._port.write(b"".join(sent.values()))
        answered = time.monotonic()
        resend = answered + pause
        while True:
            for reply in self._replies(heard):
                if reply["tag"] in sent and reply["tag"] not in words:
                    words[reply["tag"]], answered = reply["data"], time.monotonic()
                    pause = _FIRST_RETRY
                resend = time.monotonic() + pause  # a device with a backlog needs no more of it
            missing, overdue = [tag for tag in sent if tag not in words], time.monotonic() >= resend
            if not missing or (overdue and not resending):
                return words
            if time.monotonic() - answered > PATIENCE:
                raise Refused(self._no_reply(bool(heard)))
            if overdue:
                self._port.write(b"".join(sent[tag] for tag in missing))
                pause = min(2 * pause, _SLOWEST_RETRY)
                resend = time.monotonic() + pause

    def _replies(self, heard: bytearray) -> list[dict[str, int]]:
        """The intact replies that have come. `heard` keeps what may be the start of another."""
        heard += self._port.read(max(1, self._port.in_waiting))
        found = [frames.decode(frames.REPLY, frame) for frame in _REPLY.findall(bytes(heard))]
        del heard[: 1 - frames.length(frames.REPLY)]
        return [reply for reply in found if reply]

    def _no_reply(self, noisy: bool) -> str:
        what = "sends bytes, but no valid reply" if noisy else "does not answer"
        return (
            f"{self._port.port} {what} (waited {PATIENCE:g} s). Is it the right port, and is the "
            "board programmed with a bitstream from `lightsout build`?"
        )


@contextlib.contextmanager
def opened(path: str) -> Iterator[Link]:
    """A link on a serial port, which is locked against other hosts."""
    try:
        import serial
    except ModuleNotFoundError:
        raise Refused(f"pyserial was not found: {nextpnr.REMEDY}") from None
    try:
        port = serial.Serial(
            path, frames.BAUD, timeout=_POLL, write_timeout=PATIENCE, exclusive=True
        )
    except (OSError, termios.error, ValueError) as error:
        number = getattr(error, "errno", None)
        cause = os.strerror(number) if number else "it is not a serial port"
        if number in (errno.EAGAIN, errno.EBUSY):
            cause = "another program is using it"
        raise Refused(f"cannot open {path}: {cause}") from None
    try:
        port.reset_output_buffer()  # of what an earlier host left unsent
        # An FTDI bridge holds a short reply back for 16 ms, unless Linux is asked for low latency.
        # Other systems, and ports that have no such setting, refuse.
        with contextlib.suppress(NotImplementedError, ValueError):
            port.set_low_latency_mode(True)
        yield Link(port)
    except serial.SerialTimeoutException:
        raise Refused(f"{path} takes no data (waited {PATIENCE:g} s)") from None
    except (OSError, termios.error):
        raise ToolError(f"the connection to {path} was lost") from None
    finally:
        with contextlib.suppress(OSError, termios.error):
            port.reset_output_buffer()  # or closing would wait for it to drain
        port.close()
