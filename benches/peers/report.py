"""Markdown tables, and a verdict on each target."""

import statistics


def duration(run):
    if run.seconds >= 1:
        return f"{run.seconds:.2f} s"
    return (
        f"{run.seconds * 1e3:.{0 if run.seconds >= 0.1 else 1 if run.seconds >= 0.01 else 2}f} ms"
    )


def cost(run):
    return f"{duration(run)}, {run.peak_mib:.0f} MiB"


def times(ratio):
    return f"{ratio:.2f}×"


def table(title, header, rows):
    if rows:
        rule = ["---"] + ["--:"] * (len(header) - 1)
        lines = ["| " + " | ".join(map(str, row)) + " |" for row in [header, rule, *rows]]
        print(f"## {title}", "", *lines, "", sep="\n", flush=True)


class Targets:
    """The verdicts so far. A target for which no workload was run gets none."""

    def __init__(self):
        self.rows = []

    def add(self, subject, target, measured, met):
        self.rows.append([subject, target, measured, "met" if met else "**short**"])

    def each(self, subject, ratios, floor):
        if ratios:
            measured = ("lowest " if len(ratios) > 1 else "") + times(min(ratios))
            self.add(subject, f"≥ {floor}×", measured, min(ratios) >= floor)

    def mean(self, subject, ratios, floor):
        if ratios:
            mean = statistics.geometric_mean(ratios)
            measured = f"{times(mean)} over {len(ratios)}"
            self.add(subject, f"geometric mean ≥ {floor}×", measured, mean >= floor)

    def always(self, subject, target, outcomes):
        """`outcomes` says for each workload whether it met the target."""
        if outcomes:
            missed = [str(workload) for workload, met in outcomes.items() if not met]
            count = f"{len(outcomes) - len(missed)} of {len(outcomes)}"
            self.add(subject, target, "; not ".join([count, *missed]), not missed)

    def print(self):
        table("Targets", ["Subject", "Target", "Measured", "Verdict"], self.rows)
