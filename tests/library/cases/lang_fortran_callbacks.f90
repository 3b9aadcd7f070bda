! Calls from Fortran's callbacks count, and so does output to a unit that is a file.
! flags: -O2
! ranks: 1
! calls: Init Finalize Op_create Reduce_local Type_size Waitall Irecv Send
! expect: call=MPI_Type_size,MPI_Reduce_local,MPI_Op_create,MPI_Waitall count=1
! expect: call=MPI_Irecv peer=0 count=1 bytes=8
! expect: call=file name=report bytes_written=6
subroutine add(in, inout, count, type)
  implicit none
  integer :: count, type, in(count), inout(count)
  integer, save :: bytes, error
  inout = inout + in
  call MPI_Type_size(type, bytes, error)
end subroutine

program callbacks
  use mpi
  implicit none
  external :: add
  integer :: op, error, requests(1), statuses(MPI_STATUS_SIZE, 1), out(4) = 1, in(4) = 2

  call MPI_Init(error)
  call MPI_Op_create(add, .true., op, error)
  call MPI_Reduce_local(out, in, 4, MPI_INTEGER, op, error)
  call MPI_Irecv(in, 4, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, requests(1), error)
  call MPI_Send(out, 2, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, error)
  call MPI_Waitall(1, requests, statuses, error)
  open (6, file='report')
  print '(a)', 'hello'
  flush (6)
  call MPI_Finalize(error)
end program
