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
from contestants import Failed
from measure import Disagreement, Referee
from report import Targets
from sections import SECTIONS
from workloads import INPUTS, input_file


def arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "sections",
        nargs="*",
        metavar="SECTION",
        help=f"any of {', '.join(SECTIONS)} (default: all), or setup, which only installs",
    )
    parser.add_argument(
        "-w",
        "--workload",
        action="append",
        choices=INPUTS,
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
    options = parser.parse_args()
    for section in set(options.sections) - {"setup", *SECTIONS}:
        parser.error(f"unknown section {section}")
    return options


def setup(referee, targets):
    for name in INPUTS:
        input_file(name)
    for build in (install.lifelib, install.rivals, install.ours):
        print(build(), file=sys.stderr)


def main():
    options = arguments()
    install.debian_packages()
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(
        f"Measured on {processor[1] if processor else os.uname().machine}, {os.cpu_count()} cores.\n"
    )
    referee, targets = Referee(options.rounds, options.workload), Targets()
    try:
        for name in options.sections or SECTIONS:
            (setup if name == "setup" else SECTIONS[name])(referee, targets)
    except (Disagreement, Failed) as error:
        sys.exit(f"error: {error}")
    finally:
        targets.print()


if __name__ == "__main__":
    main()
