"""Each engine as a function from a workload to one measured run, in a process of its own."""

import json
import re
import subprocess
import time
from dataclasses import dataclass, replace
from typing import Callable

import install

PATIENCE = 1200


class Failed(Exception):
    """A run ended in an error, or took too long."""


@dataclass(frozen=True)
class Run:
    seconds: float
    population: int
    peak_mib: float
    process_seconds: float


@dataclass(frozen=True)
class Contestant:
    name: str
    run: Callable[..., Run]


def execute(command, patience):
    """The command's output, peak memory and wall time."""
    # A child of this script would inherit the script's own peak, so GNU time stands between.
    wrapped = ["/usr/bin/time", "-f", "%M", "timeout", "--foreground", patience, *command]
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in wrapped], capture_output=True, text=True)
    elapsed = time.perf_counter() - start
    if done.returncode:
        cause = f"over {patience:.1f} s" if done.returncode == 124 else done.stderr.splitlines()[0]
        raise Failed(f"{' '.join(map(str, command))}: {cause}")
    return done.stdout, int(done.stderr.split()[-1]) / 1024, elapsed


def driver(name, binary, *options, figure="seconds"):
    """One of the programs in `src`, which time themselves."""

    def run(workload, patience=PATIENCE):
        output, *costs = execute(
            [binary(), workload.path, workload.generations, *options], patience
        )
        result = json.loads(output.splitlines()[-1])
        return Run(result[figure], result["population"], *costs)

    return Contestant(name, run)


def ours(name, *options, figure="seconds"):
    return driver(name, install.ours, *options, figure=figure)


def bgolly(algorithm, workload, *options):
    return [
        "bgolly",
        "-a",
        algorithm,
        "-M",
        8000,
        "-m",
        workload.generations,
        *options,
        workload.path,
    ]


def golly(name, algorithm, *options):
    """One step of the whole length, by Golly's own timestamps. With no generations, the loading."""

    def run(workload, patience=PATIENCE):
        command = bgolly(algorithm, workload, *options, "-b", "-i", max(workload.generations, 1))
        output, *costs = execute(command, patience)
        # Each generation shown has two stamps: when it was reached, and when it had been counted.
        stamps = [
            float(stamp) for stamp in re.findall(r"^([\d.e+-]+) ", output, re.M) if stamp != "-"
        ]
        seconds = stamps[-2] - stamps[1] if workload.generations else stamps[0]
        return Run(seconds, int(output.split()[-1].replace(",", "")), *costs)

    return Contestant(name, run)


def run_quicklife_by_ones(workload, patience=PATIENCE):
    """Printing a stamp at each step would slow Golly, so a silent process is timed, less its start."""

    def silent(workload):
        return execute(bgolly("QuickLife", workload, "-q", "-q", "-i", 1), patience)[-1]

    seconds = silent(workload) - silent(workload.to(0))
    return replace(QUICKLIFE.run(workload, patience), seconds=seconds)


def run_quicklife_counting(workload, patience=PATIENCE):
    """A process that prints the population of every generation, less its start."""
    output, *costs = execute(bgolly("QuickLife", workload, "-i", 1), patience)
    start = execute(bgolly("QuickLife", workload.to(0), "-i", 1), patience)[-1]
    return Run(costs[-1] - start, int(output.split()[-1].replace(",", "")), *costs)


OURS = ours("ours")
STEP = ours("Board::step", "--engine", "step")
STREAMLIFE = ours("our StreamLife", "--engine", "streamlife")
TILES = ours("our tiles", "--engine", "tiles")
HASHLIFE = ours("our HashLife", "--engine", "hashlife")

QUICKLIFE = golly("QuickLife", "QuickLife")
QUICKLIFE_BY_ONES = Contestant("QuickLife", run_quicklife_by_ones)
QUICKLIFE_COUNTING = Contestant("QuickLife", run_quicklife_counting)
GOLLY_HASHLIFE = golly("Golly's HashLife", "HashLife")
GOLLY_HISTORY = golly(
    "Golly's LifeHistory", "RuleLoader", "-s", "/usr/share/golly/Rules/", "-r", "LifeHistory"
)
LIFELIB_TILES = driver("lifelib's tiles", install.lifelib, "tiles")
LIFELIB_HASHLIFE = driver("lifelib's HashLife", install.lifelib, "hashlife")
LIFE_BACKEND = driver("life-backend", install.rivals, "life-backend")
# Its table has a fixed size, and the smallest that holds the work is usually the fastest.
GOL_ENGINES = [
    driver(f"{mib} MiB table", install.rivals, "hashlife", mib) for mib in (512, 256, 128, 64)
]
LIFELIB_STREAMLIFE = driver("lifelib's StreamLife", install.lifelib, "streamlife")


def gol_engines_streamlife(mib):
    return driver("gol_engines' StreamLife", install.rivals, "streamlife", mib)
