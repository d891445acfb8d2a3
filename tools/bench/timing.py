"""Times whole processes. Programs that are compared take turns, so that a busy machine slows all alike."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = list[str | Path]
PEERS = Path(__file__).with_name("peers.py")


@dataclass
class Timing:
    seconds: float
    mebibytes: float


def has_gpu(tool: Path) -> bool:
    return bool(json.loads(subprocess.check_output([tool, "devices"]))["gpus"])


def records_of(tool: Path, *arguments: str | Path) -> list[dict[str, Any]]:
    """Whatever the exit status."""
    lines = subprocess.run([tool, *arguments], capture_output=True, check=False).stdout.splitlines()
    return [json.loads(line) for line in lines]


def run_once(command: Command, cores: list[int] | None) -> Timing:
    usual = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores or usual)
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = os.posix_spawn(
            command[0],
            tuple(command),
            os.environ,
            file_actions=[
                (os.POSIX_SPAWN_DUP2, output.fileno(), 1),
                (os.POSIX_SPAWN_DUP2, output.fileno(), 2),
            ],
        )
        _, status, usage = os.wait4(child, 0)
        seconds = time.perf_counter() - start
        os.sched_setaffinity(0, usual)
        output.seek(0)
        if os.waitstatus_to_exitcode(status) != 0:
            sys.exit(f"{command} failed: {output.read()[-1000:]!r}")
        # A Python peer reports its own time, without its interpreter's start.
        if PEERS in command:
            seconds = float(output.read().split()[-1])
    return Timing(seconds, usage.ru_maxrss / 1024)


def race(
    commands: list[Command],
    rounds: int = 5,
    cores: list[int] | None = None,
    prepare: Callable[[], None] = lambda: None,
) -> list[Timing]:
    def run(command: Command) -> Timing:
        prepare()
        return run_once(command, cores)

    # What ran just before leaves its mark on memory and on the GPU, so the order changes from round to round.
    runs: list[list[Timing]] = [[] for _ in commands]
    for seed in range(rounds):
        for index in random.Random(seed).sample(range(len(commands)), len(commands)):
            runs[index].append(run(commands[index]))
    return [
        Timing(statistics.median(each.seconds for each in own), max(each.mebibytes for each in own))
        for own in runs
    ]


def show(case: str, result: str, target: str = "") -> None:
    print(f"{case:<58} {result:<46} {target and 'target ' + target}", flush=True)
