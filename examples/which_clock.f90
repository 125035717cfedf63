! Compares a CPU loop and a GPU loop, with cpu_time or, given an argument, with a hand-written
! RDTSC routine. The thread sleeps while it waits for the GPU, which cpu_time does not count.
program which_clock
  use iso_c_binding
  implicit none
  interface
    integer(c_int64_t) function read_ticks() bind(c)
      import
    end function
    integer(c_int) function cudaSetDeviceFlags(flags) bind(c, name="cudaSetDeviceFlags")
      import
      integer(c_int), value :: flags
    end function
    integer(c_int) function cudaDeviceSynchronize() bind(c, name="cudaDeviceSynchronize")
      import
    end function
    integer(c_int) function cublasAlloc(n, size, memory) bind(c, name="cublasAlloc")
      import
      integer(c_int), value :: n, size
      type(c_ptr) :: memory
    end function
    subroutine cublasSscal(n, alpha, x, incx) bind(c, name="cublasSscal")
      import
      integer(c_int), value :: n, incx
      real(c_float), value :: alpha
      type(c_ptr), value :: x
    end subroutine
  end interface
  integer(c_int), parameter :: n = 2**26, rounds = 200, blocking_sync = 4
  real(c_double), parameter :: assumed_hz = 3d9
  real(c_float), allocatable :: on_host(:)
  type(c_ptr) :: on_device
  real(c_double) :: t0, t1
  integer :: round

  if (cudaSetDeviceFlags(blocking_sync) /= 0) stop 1
  if (cublasAlloc(n, 4, on_device) /= 0) stop 1
  call cublasSscal(n, 0.0, on_device, 1)
  if (cudaDeviceSynchronize() /= 0) stop 1
  allocate (on_host(n), source=1.0)

  t0 = seconds()
  on_host = 0.5 * on_host
  t1 = seconds()
  print "(a,f10.6,a,f4.1)", "CPU, one round:  ", t1 - t0, " s, giving", on_host(n)

  t0 = seconds()
  do round = 1, rounds
    call cublasSscal(n, 0.5, on_device, 1)
  end do
  if (cudaDeviceSynchronize() /= 0) stop 1
  t1 = seconds()
  print "(a,f10.6,a)", "GPU, all rounds: ", t1 - t0, " s"

contains

  real(c_double) function seconds()
    if (command_argument_count() > 0) then
      seconds = real(read_ticks(), c_double) / assumed_hz
    else
      call cpu_time(seconds)
    end if
  end function
end program
