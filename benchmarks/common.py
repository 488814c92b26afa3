"""Corpora, peers and tables."""

import argparse
import os
import shutil
import subprocess
import tarfile
import time
from pathlib import Path


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    shared = os.environ.get("MD_GRAPH_SHARED")
    arguments.add_argument(
        "--shared", type=Path, default=shared, required=not shared, help="holds corpora/ and cases/"
    )
    arguments.add_argument("--peers", type=Path, help="the prefix that benchmarks/install-peers filled")
    return arguments


def unpack(shared, name, folder):
    if not (folder / name).exists():
        with tarfile.open(shared / "corpora" / f"{name}.tar.xz") as archive:
            archive.extractall(folder, filter="data")
    return folder / name


def forget_index(root):
    shutil.rmtree(root / ".md-graph", ignore_errors=True)


def run_peer(peers, program, *arguments, env=None, **options):
    path = os.pathsep.join(
        map(str, (peers / "bin", peers / "npm" / "node_modules" / ".bin", os.environ["PATH"]))
    )
    command = [shutil.which(program, path=path), *map(str, arguments)]
    environment = os.environ | {"PATH": path} | (env or {})
    return subprocess.run(
        command, env=environment, capture_output=True, stdin=subprocess.DEVNULL, **options
    ).stdout


def timed(work, *arguments, **options):
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
