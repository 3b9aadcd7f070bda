! IPM's public interface for Fortran. The module holds no code: compile it with your own compiler if ipm.mod
! does not suit, and link with -lipm. Trailing blanks of a name are dropped.
module ipm
  implicit none
  private
  public :: ipm_region_begin, ipm_region_end, ipm_add_flops

  ! Enters a region of the calling thread. Regions nest.
  interface ipm_region_begin
    subroutine ipm_fortran_region_begin(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  ! Leaves the innermost open region of that name, and any still open inside it.
  interface ipm_region_end
    subroutine ipm_fortran_region_end(name)
      character(len=*), intent(in) :: name
    end subroutine
  end interface

  ! Declares floating-point operations that this rank performed in the current region.
  interface ipm_add_flops
    subroutine ipm_fortran_add_flops(flops)
      double precision, intent(in) :: flops
    end subroutine
  end interface
end module
