#!/usr/bin/env python3
"""Searches the same soups with sparse-life and with apgluxe, and compares their time and census.

SEARCH is a program that takes a seed root and a count of soups, searches those on one thread, and
prints an apgcode and its count on each line. apgluxe is built for one rule and symmetry, so give the
same ones here. Wrap it in its test mode, which uploads nothing:

    apgluxe -s "$1" -n "$2" -t 1 -v 0 -i 1 -L 1 >/dev/null
    sed -n '/^@CENSUS TABLE/,/^$/p' log.*."$1".txt | grep -v '^@'

Times are of the whole process, and are medians over interleaved rounds.
"""

import argparse
import json
import statistics
import subprocess
import time
from collections import Counter, defaultdict
from pathlib import Path

RELEASE_BUILD = Path(__file__).resolve().parent.parent / "target/release/sparse-life"


def arguments():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("search", metavar="SEARCH")
    parser.add_argument("--ours", default=RELEASE_BUILD, help="default: the release build")
    parser.add_argument("--rule", default="B3/S23")
    parser.add_argument("--symmetry", default="C1")
    parser.add_argument("--seed-root", default="k_benchmark")
    parser.add_argument("-n", "--soups", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    return parser.parse_args()


def race(commands, rounds):
    """The median seconds and the output of each command, by name."""
    times, outputs = defaultdict(list), {}
    for _ in range(rounds):
        for name, command in commands.items():
            start = time.perf_counter()
            outputs[name] = subprocess.check_output(list(map(str, command)), text=True)
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in times.items()}, outputs


def main():
    args = arguments()
    ours = [args.ours, "census", "--json", "--rule", args.rule, "--symmetry", args.symmetry]
    ours += [f"--seed-root={args.seed_root}", "--soups", args.soups, "--threads"]
    commands = {
        "apgluxe": [args.search, args.seed_root, args.soups],
        "one thread": [*ours, 1],
        "two threads": [*ours, 2],
    }
    seconds, outputs = race(commands, args.rounds)
    if outputs["one thread"] != outputs["two threads"]:
        raise SystemExit("the threads changed the result")

    print(f"| {args.soups:,} soups of {args.rule}, {args.symmetry} | Time | Soups a second | Ratio |")
    print("| --- | --: | --: | --: |")
    for name, taken in seconds.items():
        ratio = seconds["apgluxe"] / taken
        print(f"| {name} | {taken:.2f} s | {args.soups / taken:,.0f} | {ratio:.2f}× |")

    report = json.loads(outputs["one thread"])
    rows = map(str.split, filter(None, outputs["apgluxe"].splitlines()))
    found, theirs = Counter(report["census"]), Counter({code: int(n) for code, n in rows})
    print(f"\n{found.total():,} objects here, and {len(report['unsettled'])} unsettled soups.")
    for code in sorted((found - theirs) + (theirs - found)):
        print(f"{code}: {found[code]:,} here, {theirs[code]:,} in apgluxe")


if __name__ == "__main__":
    main()
