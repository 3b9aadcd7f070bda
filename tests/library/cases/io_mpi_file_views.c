// File views of derived types make MPI call itself, also later, while it frees them and while it ends.
// calls: Init Finalize Comm_rank Type_vector Type_commit Type_free Barrier Wait Register_datarep
// calls: File_open File_set_view File_write_all File_iread File_close File_delete
// expect: call=MPI_Type_vector,MPI_Type_commit,MPI_Type_free,MPI_Register_datarep,MPI_Barrier count=2
// expect: call=MPI_File_write_all,MPI_File_iread count=2 bytes=32
// expect: call=file name=data bytes_written=32 bytes_read=32
#include <mpi.h>
#include <stddef.h>

static int extent(MPI_Datatype type, MPI_Aint *bytes, void *state) {
  (void)type, (void)state;
  *bytes = 4;
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  int rank, data[8] = {0};
  MPI_Datatype alternate;
  MPI_File file;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_vector(4, 1, 2, MPI_INT, &alternate);
  MPI_Type_commit(&alternate);
  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_Register_datarep("own", MPI_CONVERSION_FN_NULL, MPI_CONVERSION_FN_NULL, extent, NULL);
  MPI_File_set_view(file, 4 * rank, MPI_INT, alternate, "native", MPI_INFO_NULL);
  MPI_File_write_all(file, data, 1, alternate, MPI_STATUS_IGNORE);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_iread(file, data, 4, MPI_INT, &request);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  MPI_Type_free(&alternate);
  if (rank == 0) MPI_File_delete("data", MPI_INFO_NULL);
  return MPI_Finalize();
}
