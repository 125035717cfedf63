program clocks
  use iso_c_binding
  use omp_lib
  implicit none
  interface
    subroutine cublasSaxpy(handle, n) bind(c, name="cublasSaxpy_v2")
      import
      type(c_ptr), value :: handle
      integer(c_int), value :: n
    end subroutine
    subroutine wait() bind(c, name="cudaDeviceSynchronize")
    end subroutine
  end interface
  integer :: c0, c1, v0(8), v1(8)
  real(c_double) :: t0, t1

  call cublasSaxpy(c_null_ptr, 1)
  call wait()

  call system_clock(c0)
  call cublasSaxpy(c_null_ptr, 30000)
  call system_clock(c1) ! warning timer-misses-work
  call wait()

  call date_and_time(values=v0)
  call cublasSaxpy(c_null_ptr, 30000)
  call date_and_time(values=v1) ! warning timer-misses-work
  call wait()
  print *, c1 - c0, v1(8) - v0(8)

  t0 = omp_get_wtime()
  call cublasSaxpy(c_null_ptr, 30000)
  t1 = omp_get_wtime() - t0 ! warning timer-misses-work
  call wait()

  call cpu_time(t0)
  call cublasSaxpy(c_null_ptr, 30000)
  call cpu_time(t1) ! warning timer-misses-work
  print *, t1 - t0
end program
