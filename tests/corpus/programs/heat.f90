! heat uneven|even: the 1-D heat equation with coarrays. Two images share four sweeps a step, as 1 and 3 or as 2 and 2.
program heat
  implicit none
  integer, parameter :: n = 200000
  real(8), allocatable :: u(:)[:], v(:)
  real(8) :: total
  integer :: step, again, me
  character(8) :: shares
  call get_command_argument(1, shares)
  me = this_image()
  allocate(u(0:n+1)[*], v(n))
  u = me
  v = 0
  sync all
  do step = 1, 1000
    do again = 1, merge(2, 2 * me - 1, shares == 'even')
      v = 0.5d0 * (u(0:n-1) + u(2:n+1)) + 1d-9 * sqrt(u(1:n) + abs(v))
    end do
    sync all
    u(1:n) = v
    sync all
    if (me > 1) u(n+1)[me-1] = v(1)
    if (me < num_images()) u(0)[me+1] = v(n)
    sync all
  end do
  total = sum(v)
  call co_sum(total)
  if (me == 1) print *, total
end program
