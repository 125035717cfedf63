set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_library(CUPTI_LIBRARY cupti REQUIRED
  HINTS ${CUDAToolkit_LIBRARY_DIR} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/lib64)
add_library(cupti_reference MODULE cupti_reference.c)
target_include_directories(cupti_reference SYSTEM PRIVATE ${CUPTI_INCLUDE})
target_link_libraries(cupti_reference PRIVATE ${CUPTI_LIBRARY} CUDA::toolkit)

set(examples ${PROJECT_SOURCE_DIR}/examples)
foreach(source programs/blas.c programs/legacy_blas.c programs/large_dgemm.c programs/rates.c
        ${examples}/power_method.c ${examples}/zgemm_phases.c ${examples}/event_timer.cpp)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE CUDA::cublas CUDA::cublasLt CUDA::cudart)
endforeach()
target_link_libraries(rates PRIVATE CUDA::cusolver CUDA::cusparse)
add_executable(contexts programs/contexts.c)
target_link_libraries(contexts PRIVATE CUDA::cuda_driver)
set_target_properties(contexts PROPERTIES SKIP_BUILD_RPATH ON) # which could lead to the stub

nvcc_program(accuracy programs/accuracy.cu -lcublas)
nvcc_program(conduct programs/conduct.cu -lcublas)
nvcc_program(conduct_with_asan programs/conduct.cu -lcublas -Xcompiler -fsanitize=address)
nvcc_program(graphs programs/graphs.cu -lcublas)
nvcc_program(library_timers programs/library_timers.cu -lcublas -lcusolver)
nvcc_program(kernels programs/kernels.cu)
nvcc_program(kernels_shared_per_thread programs/kernels.cu
  --cudart shared --default-stream per-thread)

foreach(name host_timers event_timers)
  nvcc_program(${name} ../timers/${name}.cpp -x cu -Xcompiler -fno-optimize-sibling-calls)
endforeach()

include(CheckLanguage)
check_language(Fortran)
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_executable(fortran_blas programs/fortran_blas.f90)
  target_link_libraries(fortran_blas PRIVATE CUDA::cublas)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    add_executable(which_clock ${examples}/which_clock.f90 ${examples}/read_ticks.s)
    target_link_libraries(which_clock PRIVATE CUDA::cublas CUDA::cudart)
  endif()
endif()

# Any installed MAGMA will do; point MAGMA_ROOT at one that is not on the usual paths.
find_path(MAGMA_INCLUDE magmasparse.h HINTS ${MAGMA_ROOT}/include)
find_library(MAGMA_DENSE magma HINTS ${MAGMA_ROOT}/lib)
find_library(MAGMA_SPARSE magma_sparse HINTS ${MAGMA_ROOT}/lib)
find_library(MAGMA_STATIC libmagma.a HINTS ${MAGMA_ROOT}/lib)
find_package(LAPACK QUIET)

function(magma_program name source)
  add_executable(${name} ${source})
  target_include_directories(${name} SYSTEM PRIVATE ${MAGMA_INCLUDE})
  target_compile_options(${name} PRIVATE -Wno-missing-field-initializers)
  target_link_libraries(${name} PRIVATE ${MAGMA_SPARSE} ${ARGN})
endfunction()

if(MAGMA_INCLUDE AND MAGMA_DENSE AND MAGMA_SPARSE)
  set(HAS_MAGMA ON PARENT_SCOPE)
  magma_program(magma_solvers programs/magma_solvers.cpp ${MAGMA_DENSE} CUDA::toolkit)
  magma_program(sparse_solve ${examples}/sparse_solve.cpp ${MAGMA_DENSE} CUDA::toolkit)
  if(MAGMA_STATIC AND LAPACK_FOUND)
    magma_program(magma_solvers_static programs/magma_solvers.cpp
                  ${MAGMA_STATIC} ${LAPACK_LIBRARIES} -fopenmp
                  CUDA::cublas CUDA::cusparse CUDA::cudart_static)
  endif()
endif()
