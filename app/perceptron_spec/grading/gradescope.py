"""Build the zip that Gradescope makes an autograder from."""

import base64
import hashlib
import io
import json
import zipfile
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path

from msgspec.structs import replace

from perceptron_spec.assignment import Assignment
from perceptron_spec.containment.environment import PACKAGES

from .autograder import NOT_GRADED
from .starter import assignment_text

SIGNATURE = b"An autograder made by perceptron-spec"
# Gradescope gives 768 MB and ten minutes unless told otherwise, and a run that passes either has no results.
MEMORY_MB, SECONDS = 512, 570

SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"
[ -f {wheel} ] || cd /autograder/source

packages=()
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3 python3-venv)
{octave}
if [ "${{#packages[@]}}" -gt 0 ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${{packages[@]}}"
fi

# The image's own Python is too old. uv fetches ours, to a folder that students' code can read.
python3 -m venv ../uv
../uv/bin/python -m pip install --no-cache-dir uv
UV_PYTHON_INSTALL_DIR="$(dirname "$PWD")/python" ../uv/bin/uv venv --no-cache --seed --python 3.15 ../venv
../venv/bin/python -m pip install --no-cache-dir './{wheel}[homework]'
"""

RUN = """\
#!/usr/bin/env bash
cd "$(dirname "$0")"
mkdir -p results
chmod o= source results  # Students' code runs as another user, and must not see the seed.
cp source/unfinished.json results/results.json
timeout {seconds} venv/bin/python -I -m perceptron_spec.grading.autograder || true
"""


def autograder_zip(assignment: Assignment, octave: bool) -> bytes:
    limits = replace(assignment.limits, memory_mb=min(assignment.limits.memory_mb, MEMORY_MB))
    name, wheel = _wheel()
    octave_line = "command -v octave >/dev/null || packages+=(octave)" if octave else ""
    unfinished = {"score": 0, "output": f"{NOT_GRADED}\nThe checker ran out of time or broke down."}
    return _zipped(
        {
            "setup.sh": SETUP.format(wheel=name, octave=octave_line).encode(),
            "run_autograder": RUN.format(seconds=SECONDS).encode(),
            "assignment.toml": assignment_text(replace(assignment, limits=limits)).encode(),
            "unfinished.json": json.dumps(unfinished).encode(),
            name: wheel,
        },
        SIGNATURE,
    )


def is_autograder(path: Path) -> bool:
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        return archive.comment == SIGNATURE


def _wheel() -> tuple[str, bytes]:
    """The very code that is running, packed again, so that no source tree or index is needed."""
    installed = distribution("perceptron-spec")
    stem = f"perceptron_spec-{installed.version}"
    files = {}
    for package in PACKAGES:
        spec = find_spec(package)
        folder = Path(spec.origin).parent if spec and spec.origin else Path(package)
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                files[path.relative_to(folder.parent).as_posix()] = path.read_bytes()
    for name in "METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE":
        if text := installed.read_text(name):
            files[f"{stem}.dist-info/{name}"] = text.encode()
    record = [f"{name},sha256={_record_hash(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{stem}.dist-info/RECORD"] = "".join([*record, f"{stem}.dist-info/RECORD,,\n"]).encode()
    return f"{stem}-py3-none-any.whl", _zipped(files)


def _record_hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _zipped(files: dict[str, bytes], comment: bytes = b"") -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = comment
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, or the mode is not read.
            info.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
