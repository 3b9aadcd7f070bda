! IPM's public interface for Fortran. The module holds no code: compile it with your own compiler if ipm.mod
! does not suit, and link with -lipm. Trailing blanks of a name are dropped.
module ipm
  implicit none
  interface
    ! Enters a region of the calling thread. Regions nest.
    subroutine ipm_region_begin(name)
      character(len=*), intent(in) :: name
    end subroutine

    ! Leaves the innermost open region of that name, and any still open inside it.
    subroutine ipm_region_end(name)
      character(len=*), intent(in) :: name
    end subroutine

    ! Declares floating-point operations that this rank performed in the current region.
    subroutine ipm_add_flops(flops)
      double precision, intent(in) :: flops
    end subroutine
  end interface
end module
