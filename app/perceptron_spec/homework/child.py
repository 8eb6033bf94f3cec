"""The contained process: load a target, say what learners it has, then answer requests."""

import gc
import importlib
import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from functools import reduce
from typing import Any, BinaryIO

import msgspec
import numpy as np

from perceptron_properties.runs import Request
from perceptron_spec.homework.calling.ways import World
from perceptron_spec.homework.finding import report
from perceptron_spec.homework.finding.discover import Discovery
from perceptron_spec.homework.finding.refine import Found
from perceptron_spec.homework.job import Job
from perceptron_spec.homework.understudy import REQUEST, Understudy
from perceptron_spec.homework.world import chance, live
from perceptron_spec.homework.world.failures import describe
from perceptron_spec.homework.world.program import Program
from perceptron_spec.protocol import Hello

PAUSE = threading.Event()  # never set; `time.sleep` does nothing here


def main() -> None:
    # Whatever the program prints or reads must not reach the protocol.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=1 << 15)
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    gc.set_threshold(50_000)  # runs make many short-lived objects, and few cycles
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    job = msgspec.json.decode(requests.readline(), type=Job)
    decoder, encoder = msgspec.json.Decoder(Request), msgspec.json.Encoder()
    # Once the program has used up its memory, a new thread would never start.
    threading.Thread(target=_keep_flushing, args=[replies], daemon=True).start()
    with ExitStack() as stack:
        hello, found = _load(job, stack)
        replies.write(encoder.encode(hello) + b"\n")
        rest = b""
        replies.flush()
        while received := requests.read1(1 << 20):
            *lines, rest = (rest + received).split(b"\n")
            for request in map(decoder.decode, lines):
                replies.write(encoder.encode(found[request.learner].way.run(request)) + b"\n")
            replies.flush()


def rehearse() -> None:
    """The fork server calls this once."""
    with ExitStack() as stack:
        for learner in examine(Understudy, "Understudy", Job(), stack)[1]:
            for _ in range(20):
                learner.way.run(REQUEST)


def _keep_flushing(replies: BinaryIO) -> None:
    """Replies go in blocks, since each write wakes the parent. A hang must not hold earlier ones back."""
    while True:
        PAUSE.wait(0.1)
        replies.flush()


def _load(job: Job, stack: ExitStack) -> tuple[Hello, list[Found]]:
    if job.module:
        try:
            target = reduce(getattr, (job.entry or "").split("."), importlib.import_module(job.module))
        except (Exception, SystemExit) as error:
            absent = isinstance(error, AttributeError) or job.module.startswith(
                getattr(error, "name", None) or " "
            )
            return Hello(
                1, reason=f"it could not be imported: {describe(error, '').words}", misuse=absent
            ), []
        return examine(target, (job.entry or "").rpartition(".")[2], job, stack)
    program = Program(job.text, job.file)
    stack.enter_context(chance.tamed(program.current))
    discovery = Discovery(World(program.current, job.file, program), job.text, job)
    found = discovery.in_program()
    imports = sorted(
        program.imports | {name for name in sys.modules if name.startswith("perceptron_reference")}
    )
    if job.entry and job.entry not in discovery.namespace:
        return Hello(1, reason=f"it defines no {job.entry}", misuse=True), []
    return msgspec.structs.replace(_hello(discovery, found), imports=imports), found


def examine(target: Any, name: str, job: Job, stack: ExitStack) -> tuple[Hello, list[Found]]:
    """The learners of an imported function or class. They can be run until `stack` closes."""
    current = stack.enter_context(live.watched(target))
    stack.enter_context(chance.tamed(current))
    file, text = live.source_of(target)
    discovery = Discovery(World(current, file, traced=bool(file) and not text), text, job)
    found = discovery.in_target(name, target)
    return msgspec.structs.replace(_hello(discovery, found), source=text), found


def _hello(discovery: Discovery, found: list[Found]) -> Hello:
    if unused := set(discovery.job.settings) - set(_set_names(discovery)):
        return Hello(1, reason=f"it has no parameter {min(unused)} to set", misuse=True)
    if not found:
        return Hello(1, reason=report.why_none(discovery), adapter=report.ADAPTER)
    unrun = report.why_unrun(discovery.unrun())
    return Hello(1, [learner.abilities for learner in found], unrun)


def _set_names(discovery: Discovery) -> Iterator[str]:
    calls = (attempt.way.call for attempt in discovery.tried if attempt.way.call)
    return (each.name for call in calls for each in call.having("set"))
