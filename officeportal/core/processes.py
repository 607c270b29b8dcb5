"""Names this process, and tells whether another has exited."""

import os
import socket

# Containers may share a host name, and not their process IDs.
_MACHINE = f"{socket.gethostname()} {os.path.basename(os.path.realpath('/proc/self/ns/pid'))}"


def this_worker() -> str:
    return f"{_MACHINE} {os.getpid()}"


def has_exited(worker: str) -> bool:
    """False for one on another machine, of which only a lease can tell."""
    machine, _space, process = worker.rpartition(" ")
    if machine != _MACHINE or os.name != "posix":
        return False
    try:
        os.kill(int(process), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
