! An evenly heated rod with both ends held at zero is solved, given a heat leak at its middle, and solved again.
! The module declares the part of roost.h that the program uses.
module roost
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: roost_ok = 0, roost_csr = 0, roost_one_based = 1, roost_add = 1, roost_automatic = 0

  type, bind(c) :: roost_report
    integer(c_int32_t) :: method, iterations
    integer(c_int64_t) :: changed
    real(c_double) :: residual, scaled_residual, update_ms, refresh_ms, solve_ms
  end type

  interface
    integer(c_int) function roost_matrix_create(device, format, rows, cols, size, row, column, values, flags, matrix) &
        bind(c)
      import
      type(c_ptr), value :: device
      integer(c_int), value :: format, flags
      integer(c_int64_t), value :: rows, cols, size
      integer(c_int32_t), intent(in) :: row(*), column(*)
      real(c_double), intent(in) :: values(*)
      type(c_ptr), intent(out) :: matrix
    end function

    integer(c_int) function roost_matrix_update_entries(matrix, operation, count, rows, cols, values) bind(c)
      import
      type(c_ptr), value :: matrix
      integer(c_int), value :: operation
      integer(c_int64_t), value :: count
      integer(c_int32_t), intent(in) :: rows(*), cols(*)
      real(c_double), intent(in) :: values(*)
    end function

    integer(c_int) function roost_solver_create(matrix, method, tolerance, max_iterations, solver) bind(c)
      import
      type(c_ptr), value :: matrix
      integer(c_int), value :: method, max_iterations
      real(c_double), value :: tolerance
      type(c_ptr), intent(out) :: solver
    end function

    integer(c_int) function roost_solve(solver, b, x, report) bind(c)
      import
      type(c_ptr), value :: solver
      real(c_double), intent(in) :: b(*)
      real(c_double), intent(out) :: x(*)
      type(roost_report), intent(out) :: report
    end function

    subroutine roost_matrix_destroy(matrix) bind(c)
      import
      type(c_ptr), value :: matrix
    end subroutine

    subroutine roost_solver_destroy(solver) bind(c)
      import
      type(c_ptr), value :: solver
    end subroutine

    type(c_ptr) function roost_last_error() bind(c)
      import
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  ! Stops the program with Roost's message if a call failed.
  subroutine check(status)
    use, intrinsic :: iso_fortran_env, only: error_unit
    integer(c_int), intent(in) :: status
    character(kind=c_char), pointer :: message(:)
    if (status == roost_ok) return
    call c_f_pointer(roost_last_error(), message, [strlen(roost_last_error())])
    write (error_unit, '(*(a))') message
    error stop
  end subroutine
end module

program rod
  use roost
  implicit none

  integer, parameter :: n = 999, middle = (n + 1) / 2, entries = 3 * n - 2
  integer(c_int32_t) :: row_start(n + 1), column(entries)
  real(c_double) :: values(entries), b(n), x(n)
  type(c_ptr) :: matrix, solver
  type(roost_report) :: report
  integer :: i, j, k

  k = 1
  do i = 1, n
    row_start(i) = k
    do j = max(i - 1, 1), min(i + 1, n)
      column(k) = j
      values(k) = merge(2, -1, i == j)
      k = k + 1
    end do
  end do
  row_start(n + 1) = k
  b = 1d0 / (n + 1)**2

  call check(roost_matrix_create(c_null_ptr, roost_csr, int(n, c_int64_t), int(n, c_int64_t), int(entries, c_int64_t), &
                                 row_start, column, values, roost_one_based, matrix))
  call check(roost_solver_create(matrix, roost_automatic, 0d0, 0, solver))
  call check(roost_solve(solver, b, x, report))
  print '(i0, " changed; at the middle: ", f8.6)', report%changed, x(middle)

  ! Updates count from 0, also for a matrix that was made with roost_one_based.
  call check(roost_matrix_update_entries(matrix, roost_add, 1_c_int64_t, [middle - 1], [middle - 1], [4d0 / (n + 1)]))
  call check(roost_solve(solver, b, x, report))
  print '(i0, " changed; at the middle: ", f8.6)', report%changed, x(middle)

  call roost_solver_destroy(solver)
  call roost_matrix_destroy(matrix)
end program
