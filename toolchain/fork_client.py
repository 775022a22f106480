"""Has the fork server run a Python program, as if this process were that program.

    python -S -I fork_client.py SOCKET MODULE:FUNCTION ARGUMENT...

It imports next to nothing, so that it starts in a few milliseconds. See `fork_server.py`.
"""

import _signal  # type: ignore[import-not-found]
import _socket
import marshal
import os
import resource
import struct
import sys

if __name__ == "__main__":
    server = _socket.socket(_socket.AF_UNIX)
    server.connect(sys.argv[1])
    # To hang up asks the server to end the program. This process then waits until it has.
    _signal.signal(_signal.SIGTERM, lambda *_: server.shutdown(_socket.SHUT_WR))
    kinds = (resource.RLIMIT_DATA, resource.RLIMIT_FSIZE, resource.RLIMIT_CPU)
    limits = {kind: resource.getrlimit(kind) for kind in kinds}
    order = marshal.dumps((sys.argv[2:], os.getcwd(), dict(os.environ), limits))  # noqa: PTH109
    standard_streams = (_socket.SOL_SOCKET, _socket.SCM_RIGHTS, struct.pack("3i", 0, 1, 2))
    server.sendmsg([struct.pack("I", len(order))], [standard_streams])
    server.sendall(order)
    exit_code = server.recv(1)
    os._exit(exit_code[0] if exit_code else 1)
