"""The comparisons. Each prints a table and adds its verdicts. A ratio above 1× is in our favour."""

import contestants as c
import install
import workloads as w
from measure import fastest
from report import cost, duration, table, times

ALLOWANCE = 0.002
# Two runs of the same code differ by about this much, so "no slower" cannot be held to 1× exactly.
SAME_SPEED = 0.97
LEVEL = 1.25


def duel(referee, title, workloads, ours, peer):
    """Prints a table of `ours` against `peer`, and returns the ratios."""
    rows, ratios = [], []
    for workload in referee.chosen(workloads):
        our_run, peer_run = referee.race(workload, ours, peer)
        ratios.append(peer_run.seconds / our_run.seconds)
        rows.append([workload, cost(our_run), cost(peer_run), times(ratios[-1])])
    table(title, ["Workload", ours.name, peer.name, "Ratio"], rows)
    return ratios


def floor_on_each(title, workloads, ours, peer, floor):
    def section(referee, targets):
        targets.each(title, duel(referee, title, workloads, ours, peer), floor)

    return section


def chaotic(referee, targets):
    rows, ratios = [], []
    for workload in referee.chosen(w.CHAOTIC):
        # bgolly takes one pattern a process, which would be unfair to it on the small soups.
        golly = [] if workload == w.SMALL_SOUPS else [c.QUICKLIFE]
        ours, lifelib, *golly = referee.race(workload, c.OURS, c.LIFELIB_TILES, *golly)
        ratios.append(lifelib.seconds / ours.seconds)
        rows.append(
            [
                workload,
                cost(ours),
                *versus(lifelib, ours),
                *(versus(*golly, ours) if golly else ["", ""]),
            ]
        )
    table(
        "Chaotic set", ["Workload", "ours", "lifelib's tiles", "Ratio", "QuickLife", "Ratio"], rows
    )
    targets.mean("Chaotic set against lifelib's tiles", ratios, 4)
    targets.each("Chaotic set against lifelib's tiles", ratios, 3)


def versus(peer, ours):
    return [cost(peer), times(peer.seconds / ours.seconds)]


def regular(referee, targets):
    rows, over_lifelib, over_gol, leaner = [], [], [], {}
    for workload in referee.chosen(w.REGULAR):
        setting = fastest(workload, c.GOL_ENGINES) or c.GOL_ENGINES[0]
        ours, lifelib, gol, golly = referee.race(
            workload, c.OURS, c.LIFELIB_HASHLIFE, setting, c.GOLLY_HASHLIFE
        )
        over_lifelib.append(lifelib.seconds / ours.seconds)
        over_gol.append(gol.seconds / ours.seconds)
        leaner[workload] = ours.peak_mib <= lifelib.peak_mib
        rows.append(
            [
                workload,
                cost(ours),
                *versus(lifelib, ours),
                f"{duration(gol)} ({setting.name})",
                times(over_gol[-1]),
                *versus(golly, ours),
            ]
        )
    table(
        "Regular set",
        [
            "Workload",
            "ours",
            "lifelib's HashLife",
            "Ratio",
            "gol_engines",
            "Ratio",
            "Golly's HashLife",
            "Ratio",
        ],
        rows,
    )
    subject = "Regular set against lifelib's HashLife"
    targets.mean(subject, over_lifelib, 2)
    targets.each(subject, over_lifelib, 1)
    targets.always(subject, "no more memory", leaner)
    targets.mean("Regular set against gol_engines", over_gol, 1.2)


def against_best(referee, title, workloads, choose, factor):
    """Races Auto against the contestant that `choose` finds, and says where it kept up."""
    rows, outcomes = [], {}
    for workload in referee.chosen(workloads):
        rival = choose(workload)
        if rival is None:
            outcomes[workload] = True
            rows.append([workload, cost(*referee.race(workload, c.OURS)), "none finished", "", ""])
            continue
        ours, best = referee.race(workload, c.OURS, rival)
        outcomes[workload] = ours.seconds <= factor * best.seconds + ALLOWANCE
        rows.append([workload, cost(ours), rival.name, *versus(best, ours)])
    table(title, ["Workload", "Auto", "Best", "Its cost", "Ratio"], rows)
    return outcomes


def mixed(referee, targets):
    title = "Mixed set against the best peer"
    peers = [c.LIFELIB_HASHLIFE, c.GOLLY_HASHLIFE, c.LIFELIB_TILES, c.QUICKLIFE]
    outcomes = against_best(
        referee, title, w.MIXED, lambda workload: fastest(workload, peers) or peers[0], 1
    )
    targets.always(title, "never slower, allowing 2 ms", outcomes)


def auto(referee, targets):
    def better_engine(workload):
        patience = 2 * c.OURS.run(workload).process_seconds + 0.5
        return fastest(workload, [c.HASHLIFE, c.TILES], patience)

    title = "Auto against the better of our engines"
    workloads = w.CHAOTIC + w.MIXED + w.REGULAR + w.ASTRONOMICAL
    targets.always(
        title, "≤ 1.3× its time + 2 ms", against_best(referee, title, workloads, better_engine, 1.3)
    )


def threads(referee, targets):
    one, two, allowed = (
        c.ours("one thread"),
        c.ours("two threads", "--threads", 2),
        c.ours("threads allowed", "--threads", 0),
    )
    for soup, floor in [(w.SOUP_1024, 1.4), (w.SOUP_4096, 1.7)]:
        floor_on_each(f"Two threads on {soup.name}", [soup], two, one, floor)(referee, targets)
    small = [w.ACORN, w.LIDKA, w.SOUP_256, w.SMALL_SOUPS, w.GUN]
    floor_on_each("Small patterns with threads allowed", small, allowed, one, SAME_SPEED)(
        referee, targets
    )


def scaling(referee, targets):
    """Soups of one density and age, so their active cells are in proportion to their areas."""
    sides = {w.Workload(f"soup-{side}", 1_000): side for side in (1024, 3240)}
    rows, costs = [], []
    for workload in referee.chosen(sides):
        ours, _ = referee.race(workload, c.OURS, c.LIFELIB_TILES)
        cells = sides[workload] ** 2
        above_idle = ours.peak_mib - c.OURS.run(w.ACORN.to(0)).peak_mib
        costs.append(
            (ours.seconds / cells / workload.generations * 1e12, above_idle * 2**20 / cells)
        )
        rows.append([workload, cost(ours), f"{costs[-1][0]:.1f}", f"{costs[-1][1]:.2f}"])
    table(
        "Cost per cell", ["Workload", "ours", "ps per cell and generation", "Bytes per cell"], rows
    )
    if len(costs) == 2:
        for what, small, large in zip(["Time", "Memory"], *costs):
            subject = f"{what} per cell, with ten times the cells"
            targets.add(
                subject, f"about level (≤ {LEVEL}×)", times(large / small), large <= LEVEL * small
            )


def loading(referee, targets):
    for workload in referee.chosen([w.SOUP_4096.to(0)]):
        golly = fastest(workload, [c.QUICKLIFE, c.GOLLY_HASHLIFE]) or c.QUICKLIFE
        ours = c.ours("ours", figure="loading")
        floor_on_each("Loading RLE against bgolly", [workload], ours, golly, 2)(referee, targets)


def memory(referee, targets):
    rows = []
    for workload, options, most_mib in [
        (w.SOUP_4096, ["--threads", 0], 100),
        (w.METACATACRYST, ["--memory", "64M"], 1.25 * 64 + 16),
    ]:
        if referee.chosen([workload]):
            [run] = referee.race(workload, c.ours("ours", *options))
            subject = f"{workload}, `{' '.join(map(str, options))}`"
            rows.append([subject, cost(run)])
            targets.add(
                subject, f"< {most_mib:.0f} MiB", f"{run.peak_mib:.0f} MiB", run.peak_mib < most_mib
            )
    table("Peak memory, from the file to the result", ["Workload", "ours"], rows)


def rules(referee, targets):
    for name, golly in [("isotropic-soup", c.QUICKLIFE), ("torus-soup", c.QUICKLIFE_BY_ONES)]:
        floor_on_each(f"{name} against QuickLife", [w.Workload(name, 1_000)], c.OURS, golly, 1)(
            referee, targets
        )
    grids = [w.Workload(f"{name}-soup", 300) for name in w.TWISTED_GRIDS]
    title = "Twisted grids against QuickLife"
    floor_on_each(title, grids, c.OURS, c.QUICKLIFE_BY_ONES, 5)(referee, targets)
    far = [w.Workload(f"far-rule-{n + 1}", 1_000) for n in range(len(w.FAR_RULES))]
    floor_on_each("Far rules against QuickLife", far, c.OURS, c.QUICKLIFE, 2)(referee, targets)


def algebra(referee, targets):
    workloads = [w.Workload("metapixel-galaxy", 0), w.Workload("pi", 0)]
    for job, title in [("cut", "Cut and paste"), ("turn", "Rotate, shift and join")]:
        ours, lifelib = c.ours("ours", "--job", job), c.driver("lifelib", install.lifelib, job)
        floor_on_each(title, workloads, ours, lifelib, 1.5)(referee, targets)


SECTIONS = {
    "step": floor_on_each(
        "Board::step against life-backend",
        [w.ACORN, w.SOUP_256.to(1_000)],
        c.STEP,
        c.LIFE_BACKEND,
        4,
    ),
    "tiles": floor_on_each(
        "Tiles against QuickLife", [w.SOUP_256, w.SOUP_1024], c.TILES, c.QUICKLIFE, 3
    ),
    "chaotic": chaotic,
    "regular": regular,
    "mixed": mixed,
    "settled": floor_on_each(
        "A settled soup against lifelib's HashLife", [w.SETTLED_SOUP], c.OURS, c.LIFELIB_HASHLIFE, 1
    ),
    "auto": auto,
    "threads": threads,
    "frames": floor_on_each(
        "A game's frames against QuickLife, which draws nothing",
        [w.Workload("golly-ticker", 20_000, 8_801)],
        c.ours("ours", "--job", "frames"),
        c.QUICKLIFE_COUNTING,
        1,
    ),
    "history": floor_on_each(
        "The envelope against Golly's LifeHistory",
        [w.Workload("acorn", 5_206), w.Workload("soup-1024", 1_000)],
        c.ours("ours", "--job", "history"),
        c.GOLLY_HISTORY,
        20,
    ),
    "algebra": algebra,
    "scaling": scaling,
    "loading": loading,
    "memory": memory,
    "rules": rules,
}
