"""A system call filter for what Landlock leaves open: sockets, metadata, and reaching other processes."""

import ctypes
import errno
import os
import struct
import sys
from collections.abc import Iterator, Sequence

from . import kernel

# Each machine's column in NUMBERS, and its AUDIT_ARCH.
MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# fmt: off
NUMBERS = {
    "add_key": (248, 217), "bind": (49, 200), "bpf": (321, 280), "chmod": (90, None), "chown": (92, None),
    "clone": (56, 220), "clone3": (435, 435), "connect": (42, 203), "fallocate": (285, 47),
    "fanotify_init": (300, 262), "fchmod": (91, 52), "fchmodat": (268, 53), "fchown": (93, 55),
    "fchownat": (260, 54), "fcntl": (72, 25), "fremovexattr": (199, 16), "fsetxattr": (190, 7),
    "futimesat": (261, None), "inotify_add_watch": (254, 27), "io_uring_setup": (425, 425), "ioctl": (16, 29),
    "ioprio_set": (251, 30), "keyctl": (250, 219), "kill": (62, 129), "lchown": (94, None),
    "lremovexattr": (198, 15), "lsetxattr": (189, 6), "memfd_create": (319, 279), "memfd_secret": (447, 447),
    "mmap": (9, 222), "mq_open": (240, 180), "mq_unlink": (241, 181), "msgctl": (71, 187),
    "msgget": (68, 186), "msgrcv": (70, 188), "msgsnd": (69, 189), "open": (2, None),
    "open_by_handle_at": (304, 265), "openat": (257, 56), "openat2": (437, 437),
    "perf_event_open": (298, 241), "pidfd_getfd": (438, 438), "pidfd_send_signal": (424, 424),
    "prctl": (157, 167), "prlimit64": (302, 261), "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271), "ptrace": (101, 117), "removexattr": (197, 14),
    "request_key": (249, 218), "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240),
    "sched_setaffinity": (203, 122), "sched_setattr": (314, 274), "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119), "semctl": (66, 191), "semget": (64, 190), "semop": (65, 193),
    "semtimedop": (220, 192), "sendmmsg": (307, 269), "sendmsg": (46, 211), "setns": (308, 268),
    "setpgid": (109, 154), "setpriority": (141, 140), "setsid": (112, 157), "setxattr": (188, 5),
    "shmat": (30, 196), "shmctl": (31, 195), "shmget": (29, 194), "socket": (41, 198),
    "socketpair": (53, 199), "syslog": (103, 116), "tgkill": (234, 131), "tkill": (200, 130),
    "truncate": (76, 45), "unshare": (272, 97), "userfaultfd": (323, 282), "utime": (132, None),
    "utimensat": (280, 88), "utimes": (235, None),
}
# fmt: on
FIRST_UNKNOWN = 452  # This call and later ones look absent, as on Linux 6.5, so libraries do without.

ALLOW, FAIL = 0x7FFF0000, 0x00050000
REFUSE, ABSENT, IGNORE = FAIL | errno.EPERM, FAIL | errno.ENOSYS, FAIL | 0
LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
WORD = 0xFFFFFFFF


def restrict(*, signals: bool) -> bool:
    """Filter this process's calls from now on, and its signals too if asked. False where that can't be."""
    if os.uname().machine not in MACHINES or sys.maxsize <= WORD:
        return False
    column, architecture = MACHINES[os.uname().machine]
    code = _step(LOAD, 4) + _step(IF_EQUAL, architecture, 1) + _step(RETURN, ABSENT)
    code += _step(LOAD, 0) + _step(IF_AT_LEAST, FIRST_UNKNOWN, 0, 1) + _step(RETURN, ABSENT)
    for names, answer in _rules(signals):
        numbers = [number for name in names.split() if (number := NUMBERS[name][column]) is not None]
        code += _one_of(numbers, len(answer) // 8) + answer
    code += _always(ALLOW)
    buffer = ctypes.create_string_buffer(code)
    try:
        kernel.prctl(kernel.SET_SECCOMP, 2, struct.pack("HP", len(code) // 8, ctypes.addressof(buffer)))
    except OSError:
        return False
    return True


def _rules(signals: bool) -> Iterator[tuple[str, bytes]]:
    # Connections. A stream pair, which event loops need, leads nowhere.
    yield "socket connect bind sendmsg sendmmsg", _always(REFUSE)
    yield "socketpair", _when(1, [1], ALLOW, REFUSE, mask=0xF)
    # Metadata. A filter cannot see paths, so these do nothing anywhere, and copying a file still works.
    yield "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat", _always(IGNORE)
    yield "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr", _always(IGNORE)
    yield "utimensat", _when(2, [0], REFUSE, IGNORE)  # Told that a touch worked, pathlib makes no file.
    fionread, fionbio, fionclex, fioclex = 0x541B, 0x5421, 0x5450, 0x5451
    yield "ioctl", _when(1, [fionread, fionbio, fionclex, fioclex], ALLOW, FAIL | errno.ENOTTY)
    # Emptying a file without opening it to write, which Landlock allows before Linux 6.2.
    yield "truncate", _always(REFUSE)
    for name, flags in ("open", 1), ("openat", 2):
        yield name, _when(flags, [os.O_TRUNC, os.O_TRUNC | 3], REFUSE, ALLOW, mask=os.O_TRUNC | 3)
    # Leaving the process group, which is measured and killed as one.
    yield "setsid setpgid unshare setns", _always(REFUSE)
    yield "clone", _when(0, [0], ALLOW, REFUSE, mask=0x10000000)  # CLONE_NEWUSER
    # Memory and disk that no measure would show.
    yield "shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl", _always(REFUSE)
    yield "mq_open mq_unlink memfd_create memfd_secret", _always(ABSENT)
    yield "mmap", _when(3, [0x21], REFUSE, ALLOW, mask=0x21)  # MAP_SHARED | MAP_ANONYMOUS
    yield "fallocate", _always(FAIL | errno.EOPNOTSUPP)
    yield "prctl", _when(0, [kernel.SET_DUMPABLE, kernel.SET_PDEATHSIG], IGNORE, ALLOW)
    # Other processes, and the user's secrets.
    yield "ptrace process_vm_readv process_vm_writev pidfd_getfd perf_event_open syslog", _always(REFUSE)
    yield "add_key request_key keyctl inotify_add_watch fanotify_init open_by_handle_at", _always(REFUSE)
    yield "setpriority ioprio_set", _always(IGNORE)
    on_itself = _when(0, [0], ALLOW, REFUSE)
    yield "prlimit64 sched_setaffinity sched_setscheduler sched_setparam sched_setattr", on_itself
    # Ways around this filter.
    yield "io_uring_setup clone3 openat2 bpf userfaultfd", _always(ABSENT)
    if signals:
        own = [0, os.getpid(), -os.getpid() & WORD]
        yield "kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", _when(0, own, ALLOW, REFUSE)
        yield "pidfd_send_signal", _always(ABSENT)
        yield "fcntl", _when(1, [8, 15], REFUSE, ALLOW)  # F_SETOWN, F_SETOWN_EX


def _step(operation: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", operation, skip_if_true, skip_if_false, value)


def _always(answer: int) -> bytes:
    return _step(RETURN, answer)


def _one_of(values: Sequence[int], steps: int) -> bytes:
    """Skip the next `steps` unless what was loaded is among `values`."""
    last = len(values) - 1
    return b"".join(_step(IF_EQUAL, v, last - i, steps if i == last else 0) for i, v in enumerate(values))


def _when(argument: int, values: Sequence[int], then: int, otherwise: int, mask: int = WORD) -> bytes:
    load = _step(LOAD, 16 + 8 * argument) + _step(AND, mask)
    return load + _one_of(values, 1) + _always(then) + _always(otherwise)
