"""Spends CPU time in several functions, and prints how much by the thread's own clock."""

import ctypes
import threading
import time

from job import finish

seconds = {}
fill = ctypes.CDLL(None).memset
BUFFER = ctypes.create_string_buffer(1 << 20)


def loop(until):
    while time.thread_time() < until:
        for number in range(20000):
            number *= number


def generate(until):
    while time.thread_time() < until:
        for number in range(20000):
            number *= number
        yield


def recurse(until, depth=100):
    if depth:
        recurse(until, depth - 1)
    while not depth and time.thread_time() < until:
        for number in range(20000):
            number *= number


def native(until):
    while time.thread_time() < until:
        for _ in range(20):
            fill(BUFFER, 1, len(BUFFER))


def in_thread(until):
    while time.thread_time() < until:
        for number in range(20000):
            number *= number


def measure(function, length):
    began = time.thread_time()
    list(function(began + length) or ())
    seconds[function.__name__] = time.thread_time() - began


for function, length in ((loop, 0.4), (generate, 0.1), (recurse, 0.2), (native, 0.2)):
    measure(function, length)
thread = threading.Thread(target=measure, args=(in_thread, 0.2))
thread.start()
thread.join()
finish(seconds=seconds)
