// Nonblocking, split and shared-pointer MPI-IO. MPI's own calls and I/O beneath them leave no row.
// calls: Init Finalize Comm_rank Wait Barrier File_open File_close File_sync File_seek File_seek_shared
// calls: File_iwrite File_iwrite_at File_iwrite_all File_iwrite_shared File_write_shared File_write_ordered
// calls: File_iread File_iread_at File_iread_all File_iread_shared File_read_shared File_read_ordered File_read_at
// calls: File_write_all_begin File_write_all_end File_write_at_all_begin File_write_at_all_end File_write
// calls: File_read_all_begin File_read_all_end File_read_ordered_begin File_read_ordered_end File_get_size
// expect: call=MPI_File_iwrite,MPI_File_iwrite_at,MPI_File_iwrite_all,MPI_File_iwrite_shared count=2 bytes=80
// expect: call=MPI_File_iread,MPI_File_iread_all,MPI_File_iread_shared count=2 bytes=40
// expect: call=MPI_File_write_shared,MPI_File_write_ordered count=2 bytes=80
// expect: call=MPI_File_read_shared,MPI_File_read_ordered count=2 bytes=40
// expect: call=MPI_File_write_all_begin,MPI_File_write_at_all_begin count=2 bytes=80
// expect: call=MPI_File_read_all_begin,MPI_File_read_ordered_begin count=2 bytes=40
// expect: call=MPI_File_write_all_end,MPI_File_read_all_end,MPI_File_read_ordered_end count=2 bytes=0
// expect: call=MPI_File_read_at count=2 bytes=16
// expect: call=MPI_File_iread_at count=2 bytes=40
// expect: call=MPI_File_write count=2 bytes=0
// expect: call=file name=data rank=1 bytes_written=320 bytes_read=168
// expect: call=file count=2
// expect: call=open,write,pwrite,read,pread,lseek,close,fsync count=0
#include <mpi.h>

#define AND_WAIT(call, ...) (call(__VA_ARGS__, &request), MPI_Wait(&request, MPI_STATUS_IGNORE))

static int data[10];
static MPI_Request request;

static void write_all_ways(MPI_File file, int rank) {
  AND_WAIT(MPI_File_iwrite, file, data, 10, MPI_INT);
  AND_WAIT(MPI_File_iwrite_at, file, 400 + 40 * rank, data, 10, MPI_INT);
  AND_WAIT(MPI_File_iwrite_all, file, data, 10, MPI_INT);
  AND_WAIT(MPI_File_iwrite_shared, file, data, 10, MPI_INT);
  MPI_File_write_shared(file, data, 10, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_write_ordered(file, data, 10, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_write_all_begin(file, data, 10, MPI_INT);
  MPI_File_write_all_end(file, data, MPI_STATUS_IGNORE);
  MPI_File_write_at_all_begin(file, 40 * rank, data, 10, MPI_INT);
  MPI_File_write_at_all_end(file, data, MPI_STATUS_IGNORE);
  MPI_File_write(file, data, -1, MPI_INT, MPI_STATUS_IGNORE);
}

static void read_all_ways(MPI_File file) {
  MPI_Offset size;
  MPI_File_seek(file, 0, MPI_SEEK_SET);
  MPI_File_seek_shared(file, 0, MPI_SEEK_SET);
  AND_WAIT(MPI_File_iread, file, data, 5, MPI_INT);
  AND_WAIT(MPI_File_iread_at, file, 8, data, 5, MPI_INT);
  AND_WAIT(MPI_File_iread_all, file, data, 5, MPI_INT);
  AND_WAIT(MPI_File_iread_shared, file, data, 5, MPI_INT);
  MPI_File_read_shared(file, data, 5, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_read_ordered(file, data, 5, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_read_all_begin(file, data, 5, MPI_INT);
  MPI_File_read_all_end(file, data, MPI_STATUS_IGNORE);
  MPI_File_read_ordered_begin(file, data, 5, MPI_INT);
  MPI_File_read_ordered_end(file, data, MPI_STATUS_IGNORE);
  MPI_File_get_size(file, &size);
  MPI_File_read_at(file, size - 8, data, 5, MPI_INT, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank;
  MPI_File file;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  write_all_ways(file, rank);
  MPI_File_sync(file);
  MPI_Barrier(MPI_COMM_WORLD);
  read_all_ways(file);
  MPI_File_close(&file);
  return MPI_Finalize();
}
