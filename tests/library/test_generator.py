"""wrappers-gen: reading a header, spreading rules over families, and leaving out no function."""

import re
import shutil
import subprocess

import pytest
from mpi_jobs import LIBRARY, MPIS
from wrappers_gen import header
from wrappers_gen.render import render
from wrappers_gen.spec import FOLDER, call_of, read_spec

EXEMPT = re.compile(r"MPI_(Wtime|Wtick|Aint_.*|T_.*|.*_(c|f|f08)2(c|f|f08)|[A-Z_]+)")


@pytest.fixture(scope="module")
def spec():
    return read_spec()


@pytest.mark.parametrize("mpi", MPIS)
def test_every_function_of_mpi_h_has_a_wrapper(mpi, tmp_path):
    """The compiler lists the functions, so that this does not rest on the generator's own reading."""
    source, listing = tmp_path / "header.c", tmp_path / "declared"
    source.write_text("#include <mpi.h>\n")
    subprocess.run([f"mpicc.{mpi}", "-fsyntax-only", "-aux-info", listing, source], check=True)
    declared = {name for name in re.findall(r"\b(MPI_\w+) \((?!\*)", listing.read_text()) if not EXEMPT.fullmatch(name)}
    assert len(declared) > 300
    wrappers = render("wrappers.c", subprocess.check_output([f"mpicc.{mpi}", "-E", source], text=True))
    assert declared == set(re.findall(r"WRAPPER\((MPI_\w+)\)", wrappers))
    symbols = subprocess.check_output(["nm", "-D", "--defined-only", LIBRARY], text=True)
    assert declared | {f"P{name}" for name in declared} <= set(re.findall(r"P?MPI_\w+", symbols))


@pytest.mark.parametrize(
    ("text", "declaration"),
    [
        ("const void*buf", "const void * x"),
        ("MPI_Comm", "MPI_Comm x"),
        ("  char ***argv", "char * * * x"),
        ("int ranges[][3]", "int x[][3]"),
        ("char *const argv[]", "char * const x[]"),
    ],
)
def test_parameters_keep_their_types(text, declaration):
    assert header.parse_parameter(text).declaration("x") == declaration


def test_a_parameter_that_cannot_be_read_is_named():
    with pytest.raises(ValueError, match="unsigned long size"):
        header.parse_parameter("unsigned long size")


def test_only_declarations_of_mpi_functions_are_found():
    text = """int MPI_Finalize(void); int PMPI_Finalize(void); typedef int (MPI_Copy_function)(int);
        int MPI_Pcontrol(const int level,
                         ...) __attribute__((visibility("default"))); int MPI_T_finalize(void);"""
    found = header.declared_functions(text)
    assert found == {"MPI_Finalize": [], "MPI_Pcontrol": [header.Parameter("const int", "")]}


@pytest.mark.parametrize(
    ("name", "base", "kind", "part", "traits"),
    [
        ("MPI_Rsend", "MPI_Send", "send", "mpi", ""),
        ("MPI_Irsend_c", "MPI_Send", "send", "mpi", "nonblocking"),
        ("MPI_Rput", "MPI_Put", "put", "mpi", "nonblocking"),
        ("MPI_Gatherv_init", "MPI_Gatherv", "other", "mpi", "collective"),
        ("MPI_Barrier", "MPI_Barrier", "barrier", "lbst", "synchronises collective"),
        ("MPI_Ibarrier", "MPI_Barrier", "collective", "mpi", "nonblocking collective"),
        ("MPI_Ialltoallv", "MPI_Alltoallv", "collective", "mpi", "nonblocking uneven alltoall collective"),
        ("MPI_File_iread_at_all", "MPI_File_read", "read", "io", "nonblocking"),
        ("MPI_File_write_ordered_begin", "MPI_File_write", "write", "io", ""),
        ("MPI_File_sync", "MPI_File_open", "meta", "io", ""),
    ],
)
def test_forms_inherit_their_entry(spec, name, base, kind, part, traits):
    entry, inherited = spec.calls[call_of(name)].entry, spec.calls[base].entry
    assert (entry.size, entry.peer) == (inherited.size, inherited.peer)
    assert (entry.kind, entry.part, entry.traits) == (kind, part, traits.split())


@pytest.mark.parametrize(
    ("family", "entry", "cause"),
    [
        ("mpi", "[calls.Sned]", "has no call Sned"),
        ("posix", "[calls.peek]\nkind = 'raed'", "unknown kind raed"),
        ("posix", "[calls.peek]\ntraits = ['blokcs']", "blokcs"),
        ("posix", "[calls.peek]\npart = 'gpu'", "gpu"),
    ],
)
def test_a_slip_in_the_spec_is_named(family, entry, cause, tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "spec")
    with (folder / "families" / f"{family}.toml").open("a") as file:
        file.write(entry)
    with pytest.raises(ValueError, match=cause):
        read_spec(folder)
