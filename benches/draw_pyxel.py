"""Pyxel's side of draw.rs. Each line of input is some set-up, a tab and a call, and is answered in nanoseconds a call."""

import random
import sys
import time
from typing import Callable

import pyxel

TIME_PER_CASE = 0.2
LOOP = """
def frame(calls):
    for i in range(1, calls + 1):
        x, y = i * 37 & 127, i * 11 & 127
        {call}
"""


def quickest(frame: Callable[[int], None], calls: int) -> float:
    start, best = time.perf_counter(), float("inf")
    while time.perf_counter() - start < TIME_PER_CASE:
        began = time.perf_counter()
        frame(calls)
        best = min(best, time.perf_counter() - began)
    return quickest(frame, calls // 10) if best > 0.001 and calls >= 10 else best * 1e9 / calls


def main() -> None:
    pyxel.init(320, 200, headless=True)
    for y in range(256):
        for x in range(256):
            pyxel.images[0].pset(x, y, random.randrange(4))
            pyxel.tilemaps[0].pset(x, y, (random.randrange(32), random.randrange(8)))
    print("Pyxel", pyxel.VERSION, flush=True)
    for line in sys.stdin:
        setup, call = line.rstrip("\n").split("\t")
        # Names without "pyxel." in front, which is the quickest way to call them.
        names = dict(vars(pyxel))
        exec(f"pal(); dither(1)\n{setup}\n{LOOP.format(call=call)}", names)
        print(quickest(names["frame"], 500), flush=True)


main()
