"""Our walk up the stack against libunwind's, through random functions as each compiler lays them out."""

import platform
import random
from pathlib import Path

import pytest
from mpi_jobs import BUILD, ROOT
from variant_builds import check

NEXT = "next_step(position)(position + 1)"
HEAD = """#include <alloca.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
typedef int step(int);
step *next_step(int position);
static volatile int one = 1;
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")
static int by_next_step(const void *a, const void *b) { int position = *(const int *)a; KEEP(b); return NEXT; }
__attribute__((noinline)) static int variadic(int position, ...) {
  va_list rest;
  va_start(rest, position);
  int result = NEXT + va_arg(rest, int);
  va_end(rest);
  return result;
}
__attribute__((noreturn, noinline)) static void
jump_back(jmp_buf *back, int position) { KEEP(NEXT); longjmp(*back, 1); }
""".replace("NEXT", NEXT)


def locals_of(chance):
    """Statements before the call, and after it. Each gives the frame another shape."""
    name = f"local{chance.getrandbits(32)}"
    return chance.choice(
        [
            (f"char {name}[{chance.choice([1, 24, 300, 5000, 40000])}]; KEEP({name});", f"KEEP({name});"),
            (f"char *{name} = alloca(one * {chance.randint(1, 600)}); KEEP({name});", f"KEEP({name});"),
            (f"char {name}[position * {chance.randint(1, 90)}]; KEEP({name});", f"KEEP({name});"),
            (f"_Alignas({chance.choice([32, 64, 4096])}) char {name}[64]; KEEP({name});", f"KEEP({name});"),
            (f"long {name} = one * {chance.randint(2, 99)};", f"KEEP({name});"),
            (f"double {name} = one * 0.5;", f"one = {name} > 0;"),
            (f"if (one == {chance.randint(2, 99)}) return -1;", ""),
            ("", f"if (one == {chance.randint(2, 99)}) abort();"),
        ]
    )


def call_of(chance):
    many = ", ".join(["one"] * chance.randint(1, 12))
    return chance.choice(
        [
            f"result = {NEXT};",
            f"result = __builtin_expect(one, 0) ? {NEXT} : 0;",
            f"for (int turn = 0; turn < one; turn++) result += {NEXT};",
            f"result = variadic(position, {many});",
            "int pair[] = {position, position}; qsort(pair, 2, sizeof *pair, by_next_step);",
            "jmp_buf back; if (!setjmp(back)) jump_back(&back, position);",
        ]
    )


def source_of(place, chance, count=30):
    functions = []
    for number in range(count):
        parts = [locals_of(chance) for _ in range(chance.randint(0, 8))]
        body = [*(before for before, _ in parts), call_of(chance), *(after for _, after in parts)]
        functions.append(f"static int step{number}(int position) {{ int result = 0; {' '.join(body)} return result; }}")
    table = f"step *const {place}_steps[] = {{{', '.join(f'step{number}' for number in range(count))}}};"
    return "\n".join([HEAD, *functions, table, f"const int {place}_step_count = {count};\n"])


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    output, core = tmp_path_factory.mktemp("walk") / "driver.o", BUILD / "obj/libipm/libcore.a"
    includes = [f"-I{ROOT / 'libipm'}", f"-I{BUILD / 'generated'}"]
    source = Path(__file__).with_name("programs") / "walk_check.c"
    check(["gcc", "-O1", "-D_GNU_SOURCE", "-fPIC", *includes, "-c", source, "-o", output])
    return [output, core]


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("flags", ["-O0", "-O1", "-O2", "-O3", "-Os", "-O2 -fno-omit-frame-pointer -no-pie"])
def test_every_frame_is_that_of_libunwind(compiler, flags, driver, tmp_path):
    chance = random.Random(compiler + flags)
    for place in ("program", "library"):
        (tmp_path / f"{place}.c").write_text(source_of(place, chance))
    build = [compiler, "-w", *flags.split()]
    check([*build, "-fPIC", "library.c", "-c"], cwd=tmp_path)
    check([compiler, "-shared", "library.o", "-o", "library.so"], cwd=tmp_path)
    check([*build, "program.c", *driver, "./library.so", "-lunwind", "-pthread", "-ldl"], cwd=tmp_path)
    realigned_frames = int(check(["./a.out"], cwd=tmp_path).stdout)
    # Beside a moving stack pointer, gcc on x86-64 describes an aligned frame by an expression.
    assert (realigned_frames > 0) == (compiler == "gcc" and platform.machine() == "x86_64")
