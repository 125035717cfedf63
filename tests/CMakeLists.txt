enable_language(CXX)
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(standin)
  return()
endif()

find_package(CUDAToolkit 12 REQUIRED)
find_path(CUPTI_INCLUDE cupti.h REQUIRED
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include)

# Runs nvcc as a user would type it, so that its defaults apply: the static runtime above all.
file(GLOB_RECURSE test_headers CONFIGURE_DEPENDS *.h)
function(nvcc_program name source)
  add_custom_command(OUTPUT ${name}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -O2 -g -std=c++17 -I${PROJECT_SOURCE_DIR}
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${name} ${ARGN}
            -Xlinker -rpath=${CUDAToolkit_LIBRARY_DIR}
    DEPENDS ${source} ${test_headers})
  add_custom_target(${name}_program ALL DEPENDS ${name})
endfunction()

add_subdirectory(standin)
add_subdirectory(unit)
add_subdirectory(gpu)
add_subdirectory(bench)

find_program(AARCH64_COMPILER aarch64-linux-gnu-g++)
find_program(AARCH64_EMULATOR qemu-aarch64)
if(AARCH64_COMPILER AND AARCH64_EMULATOR AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  include(ExternalProject)
  ExternalProject_Add(aarch64
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${PROJECT_BINARY_DIR}/aarch64
    CMAKE_ARGS -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
               -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CXX_COMPILER=${AARCH64_COMPILER}
               -DGPUTRACE_REPORT=OFF -DGPUTRACE_TESTS=ON
    BUILD_ALWAYS ON
    INSTALL_COMMAND "")
endif()

string(REPLACE ";" ":" cuda_include "${CUDAToolkit_INCLUDE_DIRS}")
foreach(suite project report standin gpu)
  add_test(NAME ${suite} COMMAND Python3::Interpreter -B -m pytest -q tests/${suite}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${suite} PROPERTIES
    ENVIRONMENT "GPUTRACE_BUILD=${PROJECT_BINARY_DIR};CUDA_INCLUDE=${cuda_include};CUDA_LIBRARIES=${CUDAToolkit_LIBRARY_DIR};MAGMA_INCLUDE=${MAGMA_INCLUDE}")
endforeach()
set_tests_properties(gpu PROPERTIES SKIP_REGULAR_EXPRESSION "this machine has no NVIDIA GPU")
