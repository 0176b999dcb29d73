"""The comparisons on the largest machines, and on whole collections of patterns."""

import json
import subprocess

import contestants as c
import install
import workloads as w
from measure import fastest
from report import cost, table, times
from sections import duel, versus

# gol_engines' table has a fixed size, and these hold the runs.
TABLE_MIB = {"0hd-demonoid": 1024, "linear-propagator": 4096}


def streams(referee, targets):
    rows, ratios, leaner = [], [], {}
    for workload in referee.chosen(w.STREAMS):
        rival = c.gol_engines_streamlife(TABLE_MIB[workload.name])
        ours, lifelib, gol = referee.race(workload, c.OURS, c.LIFELIB_STREAMLIFE, rival)
        ratios.append(min(lifelib.seconds, gol.seconds) / ours.seconds)
        leaner[workload] = ours.peak_mib <= lifelib.peak_mib
        rows.append([workload, cost(ours), *versus(lifelib, ours), *versus(gol, ours)])
    title = "Glider streams against StreamLife"
    table(title, ["Workload", "Auto", "lifelib", "Ratio", "gol_engines", "Ratio"], rows)
    targets.each(title, ratios, 2)
    targets.always(title, "no more memory than lifelib", leaner)


def machines(referee, targets):
    title, ratios, rows = "Auto against our best engine on large machines", [], []
    for workload in referee.chosen(w.MACHINES):
        best = fastest(workload, [c.HASHLIFE, c.STREAMLIFE])
        auto, run = referee.race(workload, c.OURS, best)
        ratios.append(run.seconds / auto.seconds)
        rows.append([workload, cost(auto), best.name, *versus(run, auto)])
    table(title, ["Workload", "Auto", "Best", "Its cost", "Ratio"], rows)
    targets.each(title, ratios, round(1 / 1.3, 2))


def shared_tree(referee, targets):
    one = c.ours("one thread", "--engine", "hashlife")
    two = c.ours("two threads", "--engine", "hashlife", "--threads", 2)
    title = "HashLife on two threads"
    targets.mean(title, duel(referee, title, w.WIDE, two, one), 1.4)


def period(referee, targets):
    title = "Finding the period against running one"
    caterpillar = w.Workload("caterpillar", 270)
    ratios = duel(referee, title, [caterpillar], c.ours("analyze", "--job", "analyze"), c.OURS)
    targets.each(title, ratios, 1 / 5)


def gemini(referee, targets):
    """One run, since it takes minutes."""
    for workload in referee.chosen([w.Workload("gemini", 33_699_586)]):
        run = c.ours("ours", "--job", "return", "--threads", 0).run(workload)
        table("Gemini's period on all cores", ["Workload", "ours"], [[workload, cost(run)]])


def survey(referee, targets):
    command = [install.survey(), "held-out", w.GOLLY_PATTERNS, *referee.collections]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    runs, close, worst = result["runs"], result["close"], result["worst"]
    subject = "Auto on the held-out half of the collections"
    targets.add(subject, "95% within 1.3× + 2 ms", f"{close} of {runs}", close >= 0.95 * runs)
    targets.add(subject, "none over 3×", f"worst {times(worst)}", worst <= 3)


SECTIONS = {
    "streams": streams,
    "machines": machines,
    "shared-tree": shared_tree,
    "period": period,
    "survey": survey,
}
ONLY_WHEN_ASKED = {"gemini": gemini}
