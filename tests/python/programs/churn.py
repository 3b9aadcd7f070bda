"""Pushes and pops frames of every kind in several threads, for as many rounds as the second argument says.

One thread is still making calls while Python ends."""

import contextlib
import os
import random
import sys
import threading

import job
from job import barrier, finish, here


def numbers(depth):
    yield depth
    if depth:
        yield from numbers(depth - 1)


def through_c(depth):
    return sum(map(through_c, [depth - 1])) if depth else 1


def deep(depth, a=0, b=0, c=0, d=0, e=0, f=0):
    """Its frames fill several of the blocks that Python maps and unmaps for them."""
    if not depth:
        raise KeyError
    deep(depth - 1)


class Mortal:
    def __init__(self):
        self.sum = through_c(2)

    def __del__(self):
        through_c(2)


# The threads take turns, since two collectives on one communicator may not overlap.
NAMES = {"barrier": barrier, "here": here, "through_c": through_c, "turn": threading.Lock()}


def work(seed):
    chance = random.Random(seed)
    for _ in range(int(sys.argv[2])):
        sum(numbers(chance.randrange(20)))
        through_c(chance.randrange(60))
        with contextlib.suppress(KeyError):
            deep(chance.randrange(600))
        [Mortal() for _ in range(20)]
        name = f"f{chance.randrange(8)}"
        text = "\n" * chance.randrange(8) + f"def {name}():\n through_c(9)\n with turn: barrier(here())\n{name}()"
        exec(compile(text, f"/made/{chance.randrange(4)}.py", "exec"), dict(NAMES))


def outlive(file):
    while True:
        os.pwrite(file, b"x", 0)


threading.Thread(target=outlive, args=(os.open("data", os.O_WRONLY | os.O_CREAT),), daemon=True).start()
for wave in range(3):
    threads = [threading.Thread(target=work, args=(3 * wave + number,)) for number in range(3)]
    for thread in threads:
        thread.start()
    work(-wave)
    for thread in threads:
        thread.join()
if sys.argv[1] == "mpi4py":
    job.finalize = lambda: None  # mpi4py does it, once the interpreter has gone
finish()
