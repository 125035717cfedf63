set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

nvcc_program(loops loops.cu -lcublas)
if(HAS_MAGMA)
  magma_program(solvers solvers.cpp ${MAGMA_DENSE} CUDA::toolkit)
endif()

add_executable(calls calls.c)
target_link_libraries(calls PRIVATE standin_cublas static_runtime ${CMAKE_DL_LIBS} pthread)
