// Open MPI's other MPI-IO, a plug-in, calls MPI by the names that programs use.
// only: openmpi
// env: OMPI_MCA_io=romio321
// calls: Init Finalize Comm_rank Type_vector Type_commit Type_free Barrier Wait Register_datarep
// calls: File_open File_set_view File_write_all File_iread File_close File_delete
// expect: call=MPI_File_write_all,MPI_File_iread count=2 bytes=32
#include "io_mpi_file_views.c"
