"""What a new child gives up, for good, before it runs anything."""

import math
import os
import resource
import signal
import struct
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from . import kernel, landlock, seccomp
from .limits import MB, Limits

UNUSED_IDS, NOBODY = 0x7000_0000, 65534
CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH = 1, 2


def confine(folder: str, readable: Sequence[str], routes: Sequence[str], limits: Limits) -> dict[str, bool]:
    """Confine this process, and say which protections took hold. `routes` must still lead where they do."""
    if sys.platform != "linux":
        _set_limits(limits)
        return {}
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # If memory runs out, the child goes first.
    paths = folder, *readable, *routes
    needed = [path for path in paths if not path.startswith("/etc/") and os.path.exists(path)]
    if os.geteuid() == 0:
        _leave_root(folder)
    own_user = os.getuid() == UNUSED_IDS + os.getpid()
    capability = _drop_capabilities(needed)
    kernel.prctl(kernel.SET_NO_NEW_PRIVS, 1)
    kernel.prctl(kernel.SET_DUMPABLE, 1)  # Changing user hid /proc/self from it.
    kernel.prctl(kernel.SET_PDEATHSIG, signal.SIGKILL)
    # The kernel counts tasks by user, so a shared user can only be given a loose ceiling.
    _set_limit(resource.RLIMIT_NPROC, limits.processes + 1 + (0 if own_user else _tasks() + 256))
    if fenced := landlock.version() > 0:
        landlock.restrict(readable, folder)
    filtered = seccomp.restrict(signals=landlock.version() < landlock.SCOPES_SINCE and not own_user)
    _set_limits(limits)
    # Outside Landlock, the right to write any file is as good as being root.
    unprivileged = os.getuid() != 0 and (capability is None or (fenced and filtered))
    return {
        "files": fenced and filtered,
        "network": filtered,
        "signals": own_user or (fenced and filtered),
        "privileges": unprivileged,
        "cleanup": filtered,  # Without the filter, a process can leave the group that is watched.
    }


def _leave_root(folder: str) -> None:
    """Become a user that no other process has, or nobody in a container that has few users."""
    kernel.prctl(kernel.SET_KEEPCAPS, 1)
    for user in UNUSED_IDS + os.getpid(), NOBODY:
        with suppress(OSError):
            os.setgroups([])
            os.setresgid(user, user, user)
            for path in [*Path(folder).rglob("*"), Path(folder)]:
                os.chown(path, user, user)
            os.setresuid(user, user, user)
            return


def _drop_capabilities(needed: Sequence[str]) -> int | None:
    """Drop them all, but for one that passes folders' permissions if `needed` is out of reach without it."""
    if not all(os.access(path, os.R_OK) for path in needed):
        for capability in CAP_DAC_READ_SEARCH, CAP_DAC_OVERRIDE:  # Docker grants only the second.
            with suppress(OSError):
                with suppress(OSError):  # Or access(), which programs ask first, would ignore it.
                    _set_capabilities(1 << capability | 1 << 8)  # CAP_SETPCAP
                    kernel.prctl(kernel.SET_SECUREBITS, 4)  # SECBIT_NO_SETUID_FIXUP
                _set_capabilities(1 << capability)
                kernel.prctl(kernel.CAP_AMBIENT, 2, capability)  # Keep it across exec.
                return capability
    _set_capabilities(0)
    return None


def _set_capabilities(bits: int) -> None:
    kernel.call("capset", struct.pack("Ii", 0x20080522, 0), struct.pack("6I", bits, bits, bits, 0, 0, 0))


def _tasks() -> int:
    """How many processes and threads the machine has."""
    return int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])


def _set_limits(limits: Limits) -> None:
    # If the watch is late, SIGXCPU still says why it ended. SIGKILL follows, for one that ignores that.
    _set_limit(resource.RLIMIT_CPU, math.ceil(limits.cpu_seconds) + 1, grace=1)
    _set_limit(resource.RLIMIT_FSIZE, limits.file_mb * MB)
    _set_limit(resource.RLIMIT_NOFILE, 256)
    _set_limit(resource.RLIMIT_CORE, 1)  # Unlike 0, this also keeps dumps from a crash reporter.
    if sys.platform == "linux":
        # Not RLIMIT_AS: node and Java reserve gigabytes that they never touch.
        _set_limit(resource.RLIMIT_DATA, limits.memory_mb * MB)


def _set_limit(kind: int, value: int, grace: int = 0) -> None:
    ceiling = resource.getrlimit(kind)[1]
    hard = value + grace if ceiling == resource.RLIM_INFINITY else min(value + grace, ceiling)
    resource.setrlimit(kind, (min(value, hard), hard))
