"""What is run: the patterns, their generations, and the populations that are known for them."""

import gzip
import itertools
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional

HERE = Path(__file__).resolve().parent
TARGET = HERE / "target"
GOLLY_PATTERNS = Path("/usr/share/golly/Patterns")


def splitmix64():
    mask = 2**64 - 1
    for n in itertools.count(1):
        z = (1 + n * 0x9E3779B97F4A7C15) & mask
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & mask
        z = (z ^ z >> 27) * 0x94D049BB133111EB & mask
        yield z ^ z >> 31


def soup_bodies(side):
    """RLE bodies of squares filled from splitmix64 seeded with 1, in row order, lowest bit first."""
    words = splitmix64()
    while True:
        bits = "".join(f"{word:064b}"[::-1] for word in itertools.islice(words, side * side // 64))
        cells = bits.translate(str.maketrans("01", "bo"))
        rows = "$".join(cells[y * side : (y + 1) * side].rstrip("b") for y in range(side))
        yield re.sub(r"bb+|oo+", lambda run: f"{len(run[0])}{run[0][0]}", rows) + "!"


def soup(side, rule="B3/S23"):
    def write(path):
        lines = re.findall(r".{0,69}\D", next(soup_bodies(side)))
        path.write_text("\n".join([f"x = {side}, y = {side}, rule = {rule}", *lines, ""]))

    return ".rle", write


def small_soups(count):
    def write(path):
        path.write_text("\n".join([*itertools.islice(soup_bodies(16), count), ""]))

    return ".list", write


def pattern(source):
    """A pattern file, brought into a form that every peer reads."""
    source = GOLLY_PATTERNS / source

    def unpack(path):
        data = source.read_bytes()
        path.write_bytes(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)

    def convert(path):
        subprocess.run(["bgolly", "-m", "0", "-o", path, source], check=True, capture_output=True)

    return (".mc", unpack) if ".mc" in source.suffixes else (".rle", convert)


# Each is more than 20 neighbourhoods from every B/S rule. The last three explode.
FAR_RULES = [
    "B2ein3cijn4cnrwy5cnq6e/S1c2-ai3acny4anqy5c6ek8",
    "B2-ac3ai/S1c2-n3-aky4a",
    "B2ak3nr4iy/S3-nr4ent5er",
    "B2aei3r4kn5jnr6k/S2ai3k4iknqr5r6ai",
    "MAPKZpDsx0rPq8Hc1vN7wYtE4uLbXo9aJf2GkS5hRiC3eWmUyA6lOdT+gIjBnMzVF/Qp0Zs8Dx1qHr4cNw7vYtKEg",
]

TWISTED_GRIDS = {
    "shifted-torus": "T1024+5,1024",
    "klein-bottle": "K1024*,1024",
    "cross-surface": "C1024,1024",
    "sphere": "S1024",
}

INPUTS = {
    **{f"{name}-soup": soup(1024, f"B3/S23:{grid}") for name, grid in TWISTED_GRIDS.items()},
    **{f"far-rule-{n}": soup(1024, rule) for n, rule in enumerate(FAR_RULES, 1)},
    "acorn": pattern("Life/Methuselahs/acorn.lif"),
    "lidka": pattern("Life/Methuselahs/lidka-predecessor.rle"),
    "soup-256": soup(256),
    "soup-400": soup(400),
    "soup-1024": soup(1024),
    "soup-1500": soup(1500),
    "soup-3000": soup(3000),
    "soup-3240": soup(3240),
    "soup-4096": soup(4096),
    "small-soups": small_soups(1000),
    "isotropic-soup": soup(1024, "B3/S2-i34q"),
    "torus-soup": soup(1024, "B3/S23:T1024,1024"),
    "gosper-gun": pattern(HERE.parent.parent / "patterns/gosper-glider-gun.rle"),
    "breeder": pattern("Life/Breeders/breeder.lif"),
    "golly-ticker": pattern("Life/Guns/golly-ticker.rle"),
    "turing-machine": pattern("Life/Signal-Circuitry/Turing-Machine-3-state.rle"),
    "spacefiller": pattern("Life/Breeders/spacefiller.rle"),
    "metapixel-galaxy": pattern("HashLife/metapixel-galaxy.mc.gz"),
    "metacatacryst": pattern("HashLife/metacatacryst.mc"),
    "gotts-dots": pattern("HashLife/gotts-dots.mc"),
    "jagged": pattern("HashLife/jagged.mc"),
    "unlimited-novelty": pattern("HashLife/unlimited-novelty.mc"),
    "demonoid": pattern("HashLife/demonoid-c512-hashlife-friendly.mc.gz"),
}


LARGE_FILES = {
    "0hd-demonoid": "0hd-demonoid-p438852",
    "linear-propagator": "linear-propagator-p237228340",
    "camelship": "camelship-p3948264",
    **{name: name for name in ["gemini", "pi", "caterpillar", "centipede", "hydra"]},
}


def add_large_inputs(folder):
    for name, stem in LARGE_FILES.items():
        INPUTS[name] = pattern(folder.resolve() / f"{stem}.mc.gz")


def input_file(name):
    ending, write = INPUTS[name]
    path = TARGET / "inputs" / (name + ending)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name("draft-" + path.name)
        write(draft)
        draft.rename(path)
    return path


@dataclass(frozen=True)
class Workload:
    name: str
    generations: int
    population: Optional[int] = None

    @property
    def path(self):
        return input_file(self.name)

    def to(self, generations, population=None):
        return replace(self, generations=generations, population=population)

    def __str__(self):
        power = self.generations.bit_length() - 1
        if power > 16 and self.generations == 1 << power:
            return f"{self.name} to 2^{power}"
        return f"{self.name} to {self.generations:,}"


ACORN = Workload("acorn", 5_206, 633)
LIDKA = Workload("lidka", 30_000, 1_623)
SOUP_256 = Workload("soup-256", 10_000, 2_991)
SOUP_1024 = Workload("soup-1024", 10_000, 35_335)
SOUP_4096 = Workload("soup-4096", 1_000, 741_909)
SMALL_SOUPS = Workload("small-soups", 2_000, 97_684)
GUN = Workload("gosper-gun", 100_000, 16_713)
BREEDER = Workload("breeder", 10_000, 142_528)
METACATACRYST = Workload("metacatacryst", 2**30, 6_493_591_742)
SETTLED_SOUP = SOUP_256.to(10**12, 2_991)

CHAOTIC = [
    ACORN,
    LIDKA,
    SOUP_256,
    Workload("soup-400", 8_000),
    SOUP_1024,
    Workload("soup-1500", 4_000),
    Workload("soup-3000", 1_000),
    SOUP_4096,
    SMALL_SOUPS,
]
MIXED = [
    GUN,
    BREEDER,
    Workload("golly-ticker", 20_000, 8_801),
    Workload("turing-machine", 20_000, 36_346),
    Workload("spacefiller", 4_000, 4_034_200),
]
REGULAR = [
    Workload("turing-machine", 2**20, 36_550),
    Workload("metapixel-galaxy", 2**20, 6_835_194),
    METACATACRYST,
    Workload("gotts-dots", 2**33, 13_490_337_568),
    Workload("jagged", 2**22, 2_086_415),
    Workload("unlimited-novelty", 2**17, 533_272),
    Workload("demonoid", 2**18, 106_762),
]
ASTRONOMICAL = [
    SETTLED_SOUP,
    GUN.to(2**40, 183_251_938_004),
    BREEDER.to(2**30, 1_501_200_785_119_337),
]

STREAMS = [
    Workload("0hd-demonoid", 2**19, 27_599),
    Workload("linear-propagator", 2**28, 580_726),
]
MACHINES = [
    Workload("gemini", 2**18, 847_143),
    Workload("camelship", 2**24, 258_669),
    Workload("pi", 2**30),
]
WIDE = [
    Workload("caterpillar", 2**8, 11_976_812),
    Workload("centipede", 2**10, 634_549),
    Workload("hydra", 2**14, 64_686),
]
