"""Landlock keeps a process to the paths that it is given. The numbers are from linux/landlock.h."""

import functools
import os
import struct
from collections.abc import Iterable

from .kernel import call

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
MAKE_CHAR, MAKE_BLOCK, MAKE_SYM, TRUNCATE = 1 << 6, 1 << 11, 1 << 12, 1 << 14
FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
SCOPE_SIGNAL, SCOPES_SINCE = 2, 6


@functools.cache
def version() -> int:
    """The kernel's Landlock ABI, or 0 where it has none."""
    try:
        return call("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def restrict(readable: Iterable[str], folder: str) -> None:
    """From now on, read only `readable`, write only in `folder` and, if it can, signal no outsider."""
    known = (1 << {1: 13, 2: 14}.get(version(), 15)) - 1
    scopes = SCOPE_SIGNAL if version() >= SCOPES_SINCE else 0
    attributes = struct.pack("QQQ", known, 0, scopes)
    ruleset = call("syscall", CREATE_RULESET, attributes, len(attributes), 0)
    rights = dict.fromkeys([*readable, "/proc/self"], EXECUTE | READ_FILE | READ_DIR)
    rights[os.devnull] = FILE_RIGHTS
    # With no symbolic links, whoever measures or removes the folder cannot be led out of it.
    rights[folder] = ~(MAKE_CHAR | MAKE_BLOCK | MAKE_SYM)
    for path, allowed in rights.items():
        try:
            parent = os.open(path, os.O_PATH)
        except OSError:
            continue
        allowed &= known if os.path.isdir(path) else known & FILE_RIGHTS
        call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed, parent), 0)
        os.close(parent)
    call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
