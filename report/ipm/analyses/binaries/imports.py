"""Which imported function a call instruction calls, on x86-64.

An exported function often ends by jumping to an unnamed one, and so leaves no frame. Its caller still tells its name.
"""

import numpy as np

from ipm.analyses.binaries.elf import X86_64, Elf, text_at

STUB_SECTIONS = (".plt", ".plt.sec", ".plt.got")
_RELOCATION = np.dtype([("slot", "<u8"), ("kind", "<u4"), ("symbol", "<u4"), ("addend", "<u8")])
_SYMBOL_BYTES = 24
_CALL, _CALL_THROUGH_SLOT, _JUMP_THROUGH_SLOT = b"\xe8", b"\xff\x15", b"\xff\x25"
_MOST_BYTES_BEFORE_JUMP = 5


def imports_called(elf: Elf, return_addresses: list[int]) -> dict[int, str]:
    """Calls of anything else are left out."""
    if elf.machine != X86_64:
        return {}
    content = elf.content(".rela.plt") + elf.content(".rela.dyn")
    relocations = np.frombuffer(content, _RELOCATION, len(content) // _RELOCATION.itemsize)
    symbol_of_slot = dict(relocations[relocations["symbol"] > 0][["slot", "symbol"]].tolist())
    symbols, strings = elf.content(".dynsym"), elf.content(".dynstr")
    stubs = {elf.sections[name].address: elf.content(name) for name in STUB_SECTIONS if name in elf.sections}
    found = {}
    for address in return_addresses:
        at = symbol_of_slot.get(_slot(elf.code(address - 6, 6), address, stubs), 0) * _SYMBOL_BYTES
        if at and (name := text_at(strings, int.from_bytes(symbols[at : at + 4], "little"))):
            found[address] = name
    return found


def _slot(call: bytes, end: int, stubs: dict[int, bytes]) -> int | None:
    target = _target(call[2:], end)
    if call.startswith(_CALL_THROUGH_SLOT):
        return target
    for start, code in stubs.items() if call[1:2] == _CALL else ():
        at = target - start
        if at >= 0 and (jump := code.find(_JUMP_THROUGH_SLOT, at, at + _MOST_BYTES_BEFORE_JUMP + 2)) >= 0:
            return _target(code[jump + 2 : jump + 6], start + jump + 6)
    return None


def _target(distance: bytes, end: int) -> int:
    return end + int.from_bytes(distance, "little", signed=True)
