"""Interleaved rounds of runs, with their populations checked."""

import math
import statistics
import sys

from contestants import PATIENCE, Failed, Run
from workloads import INPUTS

# Short runs are noisy and cheap, so they get extra rounds, up to this many or this long.
MOST_ROUNDS = 21
EXTRA_SECONDS = 1.5


class Disagreement(Exception):
    """Two engines, or an engine and a known figure, differ on a population."""


class Referee:
    def __init__(self, rounds, names, collections):
        self.rounds = rounds
        self.collections = collections
        self.names = names

    def chosen(self, workloads):
        """Those of `workloads` that the user asked for, and has the file of."""
        names = INPUTS.keys() & (self.names or INPUTS)
        return [workload for workload in workloads if workload.name in names]

    def race(self, workload, *contestants):
        """Each contestant's median time and highest peak, over rounds in which they take turns."""
        print(f"{workload}: {', '.join(c.name for c in contestants)}", file=sys.stderr)
        rounds = []
        while self.wants_more(rounds):
            rounds.append([contestant.run(workload) for contestant in contestants])
            check_populations(workload, contestants, rounds[-1])
        return [summary(runs) for runs in zip(*rounds)]

    def wants_more(self, rounds):
        spent = sum(run.process_seconds for runs in rounds for run in runs)
        return len(rounds) < self.rounds or (len(rounds) < MOST_ROUNDS and spent < EXTRA_SECONDS)


def check_populations(workload, contestants, runs):
    found = [(contestant.name, run.population) for contestant, run in zip(contestants, runs)]
    if workload.population is not None:
        found.append(("expected", workload.population))
    if len({population for _, population in found}) > 1:
        raise Disagreement(f"populations differ on {workload}: {found}")


def summary(runs):
    return Run(
        statistics.median(run.seconds for run in runs),
        runs[0].population,
        max(run.peak_mib for run in runs),
        statistics.median(run.process_seconds for run in runs),
    )


def fastest(workload, contestants, patience=PATIENCE, slack=1.0):
    """The best of `contestants` in a trial, or None if none finishes.

    One that takes twice as long as another, plus `slack` seconds, is stopped.
    """
    best, best_seconds = None, math.inf
    for contestant in contestants:
        try:
            runs = [contestant.run(workload, patience)]
            if runs[0].process_seconds < 0.2:
                runs += [contestant.run(workload) for _ in range(4)]
        except Failed as failure:
            print(f"  passed over {failure}", file=sys.stderr)
            continue
        run = summary(runs)
        patience = min(patience, 2 * run.process_seconds + slack)
        if run.seconds < best_seconds:
            best, best_seconds = contestant, run.seconds
    return best
