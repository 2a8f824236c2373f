! Red-black relaxation with halo bounds, then array sections through an assumed-shape dummy.
subroutine sweep(nx, ny, u, f, norms) bind(c)
  use iso_c_binding
  implicit none
  integer(c_int), value :: nx, ny
  real(c_double), intent(inout) :: u(0:nx+1, 0:ny+1)
  real(c_double), intent(in) :: f(nx, ny)
  real(c_double), intent(out) :: norms(ny)
  integer :: i, j, colour
  do colour = 0, 3
    do j = 1, ny
      do i = 1 + mod(j + colour, 2), nx, 2
        u(i, j) = 0.25d0 * (u(i-1, j) + u(i+1, j) + u(i, j-1) + u(i, j+1) - f(i, j))
      end do
    end do
    do concurrent (j = 1:ny)
      u(0, j) = 0.5d0 * f(nx, ny + 1 - j)
    end do
  end do
  call energy(u(nx:1:-2, 1:ny), norms)
contains
  subroutine energy(block, total)
    real(c_double), intent(in) :: block(:, :)
    real(c_double), intent(out) :: total(:)
    integer :: r, c
    do c = 1, size(block, 2)
      total(c) = 0
      do r = 1, size(block, 1)
        total(c) = total(c) + block(r, c)**2
      end do
    end do
  end subroutine
end subroutine
