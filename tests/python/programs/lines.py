"""Makes calls from every kind of frame, and prints where it made them."""

import asyncio
import ctypes
import os
import sys
import threading
from pathlib import Path

from job import barrier, finish, here

sys.path.append(str(Path(__file__).with_name("site-packages")))
import layers


class Solver:
    def __init__(self):
        barrier(here())

    def stéρ_步(self):
        for _ in range(3):
            barrier(here())
        barrier(here())


def generator():
    while True:
        yield barrier(here())


async def coroutine():
    await asyncio.sleep(0)
    barrier(here())


def recursive(depth):
    return recursive(depth - 1) if depth else barrier(here())


def through_library():
    layers.synchronise(barrier, here())
    layers.synchronise(barrier, here(), 0)


def write():
    with Path("data").open("wb", buffering=0) as file:
        file.write(here(b"one", "write"))
        os.write(file.fileno(), here(b"two", "write"))


def made_at_run_time():
    """Each code object is freed before the next is made, so most have the same address."""
    often = "for _ in range(130): barrier(here())"  # enough for the library to cache the line
    for number in range(20):
        exec(compile("\n" * number + often, "/made/lines.py", "exec"))
    for number in range(20):
        exec(compile(often, f"/made/{number:02}/same_text.py", "exec"))
    for number in range(20):
        exec(compile(f"def f{number:02}():\n {often}\nf{number:02}()", "/made/names.py", "exec"), dict(globals()))
    for number in range(20):
        exec(compile("\n" * (1000 + number) + often, __file__, "exec"))
    exec(compile("x = 1\n" * 300 + "for _ in (1, 2):\n" + "\n" * 5000 + " barrier(here())", "/made/lông🐍.py", "exec"))


def often_through_library():
    """The calls differ only in the user's frame, which lies behind several parts of a cached walk."""
    for depth in (0, 3, 20):
        for _ in range(400):
            layers.synchronise(barrier, here(), depth)
            layers.synchronise(barrier, here(), depth)
    often = "for _ in range(130): layers.synchronise(barrier, here(), 1)"
    for number in range(10):
        exec(compile("\n" * number + often, "/made/callers.py", "exec"))


def in_thread_of_c():
    """Python makes a state for each callback and frees it after. Here a key's destructor calls back three times."""
    libc, key, thread = ctypes.CDLL(None), ctypes.c_uint(), ctypes.c_ulong()

    @ctypes.CFUNCTYPE(None, ctypes.c_void_p)
    def callback(turn):
        often = "for _ in range(200): barrier(here())"
        exec(compile("\n" * turn + often, "/made/callback.py", "exec"))
        libc.pthread_setspecific(key, ctypes.c_void_p(turn - 1))

    libc.pthread_key_create(ctypes.byref(key), callback)
    libc.pthread_create(ctypes.byref(thread), None, callback, ctypes.c_void_p(4))
    libc.pthread_join(thread, None)


def everything():
    for _ in range(100):  # Python specialises code that runs often.
        Solver().stéρ_步()
    list(zip(range(4), generator(), strict=False))
    [barrier(here()) for _ in range(2)]
    sorted([1, 2], key=lambda _: barrier(here()) or 0)
    recursive(200)
    through_library()
    often_through_library()
    made_at_run_time()


barrier(here())
barrier(here())
everything()
thread = threading.Thread(target=everything)
thread.start()
thread.join()
asyncio.run(coroutine())
write()
in_thread_of_c()
finish()
