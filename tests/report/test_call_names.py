"""What a call does, where a profile does not state it."""

import pytest
from ipm.model.calls import Kind
from ipm.readers.call_names import call_from_name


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
