#!/usr/bin/env python3
"""Measures sparse-life side by side with its peers, and prints Markdown tables.

It needs Debian or Ubuntu, Rust and pip. It installs Debian's golly, g++ and time if they are
missing, and keeps lifelib, life-backend, gol_engines and all builds in benches/peers/target.

Every run is a process of its own, on one thread unless stated, and only the simulation is timed.
Times are medians over interleaved rounds; memory is the whole process's peak. The peers are built
for this processor, and ours is a plain release build. A wrong population stops the comparison.
"""

import argparse
import os
import re
import sys
from pathlib import Path

import install
import large
import sections
from contestants import Failed
from measure import Disagreement, Referee
from report import Targets
from workloads import INPUTS, LARGE_FILES, add_large_inputs, input_file

SECTIONS = sections.SECTIONS | large.SECTIONS


def arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"any of {', '.join(SECTIONS)} (default: all); gemini, which takes minutes; "
        "or setup, which only installs",
    )
    parser.add_argument(
        "-w",
        "--workload",
        action="append",
        choices=[*INPUTS, *LARGE_FILES],
        metavar="NAME",
        help=f"only this one, and may be repeated: {', '.join(INPUTS)}",
    )
    parser.add_argument(
        "-r",
        "--rounds",
        type=int,
        default=3,
        help="the least number of rounds; short runs get more (default: 3)",
    )
    parser.add_argument(
        "--large",
        type=Path,
        metavar="FOLDER",
        help="a folder with the largest patterns as .mc.gz files, named as in the repository "
        "das67333/gol_engines; without it they are skipped",
    )
    parser.add_argument(
        "--collection",
        action="append",
        default=[],
        type=Path,
        metavar="FOLDER",
        help="more patterns for the survey, such as LifeWiki's; Golly's are always in it",
    )
    options = parser.parse_args()
    for section in set(options.sections) - {*SECTIONS, *ONLY_WHEN_ASKED}:
        parser.error(f"unknown section {section}")
    return options


def setup(referee, targets):
    for name in INPUTS:
        input_file(name)
    for build in (install.lifelib, install.rivals, install.ours):
        print(build(), file=sys.stderr)


ONLY_WHEN_ASKED = large.ONLY_WHEN_ASKED | {"setup": setup}


def main():
    options = arguments()
    install.debian_packages()
    if options.large:
        add_large_inputs(options.large)
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"Measured on {processor[1] if processor else os.uname().machine}, {os.cpu_count()} cores.\n"
    )
    referee, targets = Referee(options.rounds, options.workload, options.collection), Targets()
    try:
        for name in options.sections or SECTIONS:
            (SECTIONS | ONLY_WHEN_ASKED)[name](referee, targets)
    except (Disagreement, Failed) as error:
        sys.exit(f"error: {error}")
    finally:
        targets.print()


if __name__ == "__main__":
    main()
