"""wrappers-gen: reading a header, spreading rules over families, and leaving out no function."""

import re
import subprocess

import pytest
from mpi_jobs import LIBRARY, MPIS
from wrappers_gen import calls, header, semantics
from wrappers_gen.render import render

EXEMPT = re.compile(r"MPI_(Wtime|Wtick|Aint_.*|T_.*|.*_(c|f|f08)2(c|f|f08)|[A-Z_]+)")


@pytest.fixture(scope="module")
def functions():
    return {function.name: function for function in calls.functions()}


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
    ("name", "family", "form", "kind"),
    [
        ("MPI_Rsend", "MPI_Send", "blocking", "MPI"),
        ("MPI_Irsend_c", "MPI_Send", "nonblocking", "MPI"),
        ("MPI_Rput", "MPI_Put", "nonblocking", "MPI"),
        ("MPI_Gatherv_init", "MPI_Gatherv", "persistent", "MPI"),
        ("MPI_Ibarrier", "MPI_Barrier", "nonblocking", "MPI"),
        ("MPI_File_iread_at_all", "MPI_File_read", "nonblocking", "READ"),
        ("MPI_File_write_ordered_begin", "MPI_File_write", "split_begin", "WRITE"),
    ],
)
def test_forms_inherit_their_family(functions, name, family, form, kind):
    rule, inherited = functions[name].rule, functions[family].rule
    assert (rule.size, rule.peer, rule.moves) == (inherited.size, inherited.peer, inherited.moves)
    assert (rule.form, functions[name].kind) == (form, kind)


def test_every_entry_names_a_function(functions):
    entries = semantics.read_data("semantics.toml")
    named = {f"MPI_{name}" for family, entry in entries.items() for name in [family, *entry.get("also", [])]}
    assert named <= functions.keys()
