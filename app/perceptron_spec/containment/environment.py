"""What a child sees of this machine: its variables, its Python, and the paths that it may read."""

import functools
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

PACKAGES = ("perceptron_spec", "perceptron_data", "perceptron_properties", "perceptron_reference")
INSTALLED = ("bin", "lib", "lib64", "libexec", "share", "include", "pyvenv.cfg")
# Libraries open the files named here without expecting a refusal. The rest of /etc may hold secrets.
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/nix/store", "/dev/zero", "/dev/random", "/dev/urandom"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/mime.types", "/etc/os-release"),
    *("/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/fonts", "/etc/ssl/openssl.cnf"),
    *("/etc/octaverc", "/etc/matplotlibrc", "/etc/R", "/var/cache/fontconfig"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu", "/sys/fs/cgroup"),
)


def variables() -> dict[str, str]:
    """A clean environment, in which results repeat and numeric libraries keep to one thread."""
    needed_to_start = ("LD_LIBRARY_PATH", "SYSTEMROOT")
    libraries = ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
    return {
        **{name: os.environ[name] for name in needed_to_start if name in os.environ},
        **{f"{library}_NUM_THREADS": "1" for library in libraries},
        "VECLIB_MAXIMUM_THREADS": "1",
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), "/usr/local/bin", os.defpath]),
        "USER": "nobody",  # Or getpass looks for a user who may not be listed.
        "LANG": "C.UTF-8",
        "MPLBACKEND": "Agg",
        "JOBLIB_MULTIPROCESSING": "0",
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
    }


def home_variables(folder: str) -> dict[str, str]:
    return dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), folder)


@functools.cache
def sources(entry: str) -> list[Path]:
    """Our packages and the entry's own: each a folder, or a file for a lone module."""
    return _locate({*PACKAGES, entry.partition(":")[0].partition(".")[0]} - {""})


@functools.cache
def libraries() -> list[Path]:
    """The folders on sys.path that packages were installed into."""
    folders = _shared(path for path in sys.path if os.path.isabs(path))
    return [path for path in map(Path, folders) if any(path.glob("*.dist-info"))]


def python_command(entry: str, call: str, *arguments: str) -> list[str]:
    """The command for a new Python that can import `entry`, and that calls `call` with `arguments`."""
    folders = [str(path) for path in (*libraries(), *(source.parent for source in sources(entry)))]
    module, _, function = call.partition(":")
    code = (
        f"import sys; sys.path[:] = dict.fromkeys(sys.path[1:] + {folders!r}); "
        f"from {module} import {function}; {function}(*{arguments!r})"
    )
    return [sys.executable, "-c", code]


def python_paths(entry: str) -> list[str]:
    """This Python's installation and packages, with the folders that editable installs point to."""
    paths = _python_installation(entry) + _shared(_editable())
    # A project in which the user is working holds their own files too, so only its packages are given.
    for project in set(_editable()).difference(paths):
        paths += real(file.parent for file in Path(project).glob("*/__init__.py"))
    return paths


def program_paths(program: str) -> list[str]:
    """A program and, if it lies in a `bin` folder, what was installed beside that."""
    files = [Path(program), Path(program).resolve()]
    prefixes = [file.parent.parent for file in files if file.parent.name == "bin"]
    settings = Path(program).parent.parent / "pyvenv.cfg"
    venv = []
    if settings.is_file():
        lines = [line.partition("=") for line in settings.read_text("utf-8").splitlines()]
        homes = [Path(value.strip()).parent for key, _, value in lines if key.strip() == "home"]
        venv = _installed([settings.parent, *homes])
    personal = [*_personal(), os.path.realpath(os.path.expanduser("~/.local"))]
    owned = _installed(prefix for prefix in prefixes if os.path.realpath(prefix) not in personal)
    return real([program]) + venv + _shared(owned)


@functools.cache
def system_paths() -> list[str]:
    return real([*SYSTEM, *Path("/etc").glob("java*")]) + _installed([Path("/usr"), Path("/usr/local")])


def without(paths: Iterable[str], hidden: Sequence[str]) -> Iterator[str]:
    """Cover `paths` but not `hidden`. A path named inside a hidden folder stays, as a venv may lie there."""
    for path in paths:
        if path in hidden:
            continue
        if any(secret.startswith(os.path.join(path, "")) for secret in hidden) and os.path.isdir(path):
            with suppress(PermissionError), os.scandir(path) as entries:
                yield from without([entry.path for entry in entries if not entry.is_symlink()], hidden)
        else:
            yield path


def real(paths: Iterable[str | Path]) -> list[str]:
    return [os.path.realpath(path) for path in paths]


def _locate(modules: Iterable[str]) -> list[Path]:
    paths: list[str] = []
    for spec in filter(None, map(importlib.util.find_spec, sorted(modules))):
        paths += spec.submodule_search_locations or (
            [spec.origin] if spec.origin and spec.has_location else []
        )
    return [Path(path) for path in paths]


def _installed(prefixes: Iterable[Path]) -> list[str]:
    return real(prefix / name for prefix in prefixes for name in INSTALLED)


def _personal() -> list[str]:
    return real([".", os.path.expanduser("~")])


def _shared(paths: Iterable[str]) -> list[str]:
    """Those of `paths` that do not hold the working folder or the home folder."""
    personal = [os.path.join(path, "") for path in _personal()]
    return [path for path in paths if not any(own.startswith(os.path.join(path, "")) for own in personal)]


@functools.cache
def _python_installation(entry: str) -> list[str]:
    # The share folder of a Python under ~/.local would be the user's own data.
    names = "lib", "lib64", "share/zoneinfo"
    parts = [Path(prefix, name) for prefix in (sys.prefix, sys.base_prefix) for name in names]
    parts += [Path(sys.executable), Path(sys.prefix, "pyvenv.cfg"), Path(sysconfig.get_path("stdlib"))]
    return real([*parts, *libraries(), *sources(entry)])


@functools.cache
def _editable() -> list[str]:
    found = [Path(folder) for folder in os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
    for library in libraries():
        for file in library.glob("*.pth"):
            found += map(Path, file.read_text("utf-8", "replace").splitlines())
        # Setuptools may use an import hook instead, and then lists the modules that it serves.
        for origin in library.glob("*.dist-info/direct_url.json"):
            with suppress(OSError):
                names = origin.with_name("top_level.txt").read_text("utf-8").split()
                found += _locate(filter(str.isidentifier, names))
    return real(path for path in found if path.is_absolute())
