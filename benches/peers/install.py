"""Installs and builds the contestants. All but Debian's packages go under `target`."""

import functools
import os
import shutil
import subprocess
import sys

from workloads import HERE, TARGET

LIFELIB = "python-lifelib==2.5.6"
DEBIAN_PACKAGES = {"bgolly": "golly", "g++": "g++", "/usr/bin/time": "time"}


def call(*command, **environment):
    subprocess.run(command, check=True, cwd=HERE, stdout=sys.stderr, env=os.environ | environment)


def debian_packages():
    missing = [package for program, package in DEBIAN_PACKAGES.items() if not shutil.which(program)]
    if missing:
        sudo = ["sudo"] if os.geteuid() else []
        call(*sudo, "apt-get", "update")
        call(*sudo, "apt-get", "install", "-y", "--no-install-recommends", *missing)


def cargo_build(binary, feature, profile, flags):
    call(
        "cargo",
        "build",
        "--quiet",
        "--profile",
        profile,
        "--target-dir",
        TARGET,
        "--no-default-features",
        "--features",
        feature,
        "--example",
        binary,
        RUSTFLAGS=flags,
    )
    return TARGET / profile / "examples" / binary


@functools.cache
def ours():
    return cargo_build("ours", "ours", "release", "")


@functools.cache
def survey():
    return cargo_build("survey", "ours", "release", "")


@functools.cache
def rivals():
    return cargo_build("rivals", "rivals", "rivals", "-C target-cpu=native")


@functools.cache
def lifelib():
    source, binary, packages = HERE / "src/lifelib.cpp", TARGET / "lifelib", TARGET / "python"
    if not binary.exists() or binary.stat().st_mtime < source.stat().st_mtime:
        call(
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--upgrade",
            "--target",
            packages,
            LIFELIB,
        )
        generate_kernel = "import lifelib; lifelib.set_rules('b3s23')"
        call(sys.executable, "-c", generate_kernel, PYTHONPATH=str(packages))
        call(
            "g++",
            "-std=c++11",
            "-O3",
            "-march=native",
            "-w",
            "-I",
            packages / "lifelib",
            source,
            "-o",
            binary,
        )
    return binary
