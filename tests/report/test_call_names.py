"""What a call does, where a profile does not state it."""

import pytest
from ipm.model.calls import Kind, Trait
from ipm.model.parts import USUAL_PARTS
from ipm.readers.call_names import call_from_name
from wrappers_gen.spec import read_spec


@pytest.mark.parametrize(
    ("kind", "part", "names"),
    [
        (Kind.SEND, "mpi", "MPI_Send MPI_Issend"),
        (Kind.BARRIER, "lbst", "MPI_Barrier"),
        (Kind.COLLECTIVE, "mpi", "MPI_Ibarrier MPI_Iallreduce MPI_Neighbor_alltoallw MPI_Exscan"),
        (Kind.OTHER, "mpi", "MPI_Send_init MPI_Reduce_local MPI_Test_cancelled MPI_Get_count MPI_Type_create_keyval"),
        (Kind.READ, "io", "pread preadv2 fgets getdelim fscanf MPI_File_iread_at_all"),
        (Kind.WRITE, "io", "fwrite writev vfprintf putc dprintf MPI_File_write_all_begin"),
        (Kind.META, "io", "fopen64 lseek fsync __xstat ftell ungetc unlinkat ftruncate64 MPI_File_open"),
        (Kind.OTHER, "calc", "@OMP_PARALLEL cudaMemcpy ncclAllReduce hipMemcpy GOMP_parallel shmem_put send barrier"),
    ],
)
def test_calls_are_told_apart(kind, part, names):
    assert {(call.kind, call.part) for call in map(call_from_name, names.split())} == {(kind, part)}


def test_the_patterns_agree_with_the_spec():
    """A POSIX call that the library gains later needs no pattern, since its profiles state what it does."""
    spec, known_traits = read_spec(), {trait.name.lower() for trait in Trait}
    told = [call_from_name(name) for name, call in spec.calls.items() if call.family in ("MPI", "POSIXIO")]
    told = [call for call in told if call.family or spec.calls[call.name].family == "MPI"]
    assert {"MPI_Send", "MPI_File_open", "pread", "fprintf", "mkostemps"} <= {call.name for call in told}
    for call in told:
        stated = spec.calls[call.name]
        expected = (stated.family, stated.entry.kind, stated.entry.part, known_traits.intersection(stated.entry.traits))
        traits = {trait.name.lower() for trait in call.traits}
        assert (call.family, call.kind.name.lower(), call.part, traits) == expected, call.name


def test_the_spec_has_every_kind_trait_and_part_that_the_analyses_use():
    spec = read_spec()
    assert {kind.name.lower() for kind in Kind} <= set(spec.kinds)
    assert {trait.name.lower() for trait in Trait} <= set(spec.traits)
    assert list(USUAL_PARTS) == list(spec.parts)[: len(USUAL_PARTS)]
