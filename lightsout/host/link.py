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


class Link:
    """Sends requests back to back, and again until each has a reply.

    So the requests of one call may take effect in any order, and more than once. But the line
    keeps its order, so none takes effect after a request of a later call.
    """

    def __init__(self, port: "serial.Serial") -> None:
        self._port = port
        # Replies to an earlier host may still be on their way, and must not be taken for ours.
        self._tag = random.SystemRandom().getrandbits(frames.TAG_WIDTH)

    def read(self, addresses: Sequence[int]) -> list[int]:
        return self._exchange([{"address": address} for address in addresses])

    def write(self, words: Mapping[int, int]) -> None:
        self._exchange([{"write": 1, "address": at, "data": word} for at, word in words.items()])

    def _exchange(self, requests: Sequence[Mapping[str, int]]) -> list[int]:
        sent = {}
        for request in requests:
            self._tag = (self._tag + 1) % 2**frames.TAG_WIDTH
            sent[self._tag] = frames.encode(frames.REQUEST, tag=self._tag, **request)
        words: dict[int, int] = {}
        heard, pause = bytearray(), _FIRST_RETRY
        answered = resend = time.monotonic()
        while missing := [tag for tag in sent if tag not in words]:
            if time.monotonic() - answered > PATIENCE:
                raise Refused(self._no_reply(bool(heard)))
            if time.monotonic() >= resend:
                self._port.write(b"".join(sent[tag] for tag in missing))
                resend, pause = time.monotonic() + pause, min(2 * pause, _SLOWEST_RETRY)
            for reply in self._replies(heard):
                if reply["tag"] in sent and reply["tag"] not in words:
                    words[reply["tag"]], answered = reply["data"], time.monotonic()
                    pause = _FIRST_RETRY
                resend = time.monotonic() + pause  # a device with a backlog needs no more of it
        return [words[tag] for tag in sent]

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
        yield Link(port)
    except serial.SerialTimeoutException:
        raise Refused(f"{path} takes no data (waited {PATIENCE:g} s)") from None
    except (OSError, termios.error):
        raise ToolError(f"the connection to {path} was lost") from None
    finally:
        with contextlib.suppress(OSError, termios.error):
            port.reset_output_buffer()  # or closing would wait for it to drain
        port.close()
