"""A damaged binary costs names, and never the report."""

import random
import struct
from pathlib import Path

from ipm.analyses.binaries.elf import Elf
from ipm.analyses.binaries.files import BinaryFiles
from ipm.analyses.binaries.imports import imports_called
from ipm.analyses.binaries.symbols import symbols_at
from mpi_jobs import compile_program


def test_any_damage_to_the_tables_of_a_binary_is_survived(tmp_path):
    program = compile_program(Path(__file__).parent / "programs" / "known.c", tmp_path, flags=["-s", "-rdynamic"])
    whole, sound = program.read_bytes(), Elf(program)
    text, (headers,) = sound.sections[".text"], struct.unpack_from("<Q", whole, 40)
    addresses = list(range(text.address, text.address + text.size, 16))
    returns = [at for at in range(text.address, text.address + text.size) if imports_called(sound, [at])]
    assert {"main", "heavy", None} <= {it.name for it in symbols_at(BinaryFiles(sound, None), addresses)}
    tables = [
        sound.sections[name] for name in (".dynsym", ".eh_frame_hdr", ".eh_frame", ".rela.plt", ".note.gnu.build-id")
    ]
    spans = [range(64), range(headers, len(whole)), *(range(it.offset, it.offset + it.size) for it in tables)]
    chance = random.Random(1)
    for _ in range(600):
        damaged, span = bytearray(whole), chance.choice(spans)
        for at in chance.sample(span, chance.choice([1, len(span) // 8])):
            damaged[at] = chance.choice([0, 0x7F, 0xFF, 10, chance.randrange(256)])
        program.write_bytes(damaged)
        elf = Elf(program)
        assert isinstance(elf.build_id(), str)
        assert len(symbols_at(BinaryFiles(elf, None), addresses)) == len(addresses)
        assert imports_called(elf, returns).keys() <= set(returns)
