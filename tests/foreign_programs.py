"""Programs whose loaders cannot take the library. Each prints `started`."""

import subprocess

_MUSL = '#include <stdio.h>\nint main(void) { return puts("started") < 0; }'
# Without start files, since only the 32-bit C library is installed and not its headers.
_32_BIT = """int puts(const char *); void exit(int);
__attribute__((force_align_arg_pointer)) void _start(void) { exit(puts("started") < 0); }"""


def build_musl(path):
    subprocess.run(["musl-gcc", "-x", "c", "-", "-o", path], input=_MUSL, text=True, check=True)
    return path


def build_32_bit(path):
    words = ["gcc", "-m32", "-nostdlib", "-x", "c", "-", "-x", "none", "/lib32/libc.so.6", "-o", path]
    subprocess.run(words, input=_32_BIT, text=True, check=True)
    return path
