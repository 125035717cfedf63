# Everything lands in one folder, and finds the rest there.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standin)
set(CMAKE_BUILD_RPATH $ORIGIN)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_SHARED_MODULE_PREFIX "")
link_libraries(${CMAKE_DL_LIBS} pthread)

# As NVIDIA links them: symbols carry the soname as their version, and calls within stay within.
function(nvidia_library target name major)
  add_library(${target} SHARED ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .so.${major})
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic,--exclude-libs,ALL)
  if(NOT name STREQUAL cuda)
    target_link_options(${target} PRIVATE LINKER:--default-symver)
  endif()
endfunction()

nvidia_library(standin_driver cuda 1 libraries/driver.c libraries/device.c)
# GCC 12's LeakSanitizer can misread the bounds of thread-local data that is allocated.
target_compile_options(standin_driver PRIVATE -ftls-model=initial-exec)

# The real runtime keeps its entry points on the stack.
set_source_files_properties(libraries/runtime.c PROPERTIES COMPILE_OPTIONS -fno-optimize-sibling-calls)
add_library(static_runtime STATIC libraries/runtime.c)
target_compile_definitions(static_runtime PRIVATE MAJOR=13)
foreach(major 12 13)
  nvidia_library(runtime${major} cudart ${major} libraries/runtime.c)
  target_compile_definitions(runtime${major} PRIVATE MAJOR=${major})
  add_library(cuda${major}_plugin MODULE programs/plugin.c)
  target_link_libraries(cuda${major}_plugin PRIVATE runtime${major})
endforeach()

nvidia_library(standin_cublas cublas 13 libraries/cublas.c)
target_link_libraries(standin_cublas PRIVATE static_runtime)

foreach(magma magma magma64)
  add_library(${magma} SHARED libraries/magma.c)
  target_compile_options(${magma} PRIVATE -O2)
  target_link_libraries(${magma} PRIVATE standin_cublas static_runtime)
  target_link_options(${magma} PRIVATE LINKER:--exclude-libs,ALL)
  add_library(${magma}_plugin MODULE programs/plugin.c)
  target_compile_definitions(${magma}_plugin PRIVATE WITH_MAGMA)
  target_link_libraries(${magma}_plugin PRIVATE ${magma})
endforeach()
target_compile_definitions(magma64 PUBLIC MAGMA_ILP64)

add_library(interposer MODULE programs/interposer.c)
add_library(file_system MODULE programs/file_system.c)
add_executable(loading programs/loading.c)

function(standin_program name source runtime)
  add_executable(${name} programs/${source})
  target_link_libraries(${name} PRIVATE magma standin_cublas ${runtime})
endfunction()

standin_program(work work.c runtime13)
standin_program(work_static work.c static_runtime)
add_executable(work_static_magma programs/work.c libraries/magma.c)
target_compile_options(work_static_magma PRIVATE -fno-optimize-sibling-calls -fno-inline)
target_link_libraries(work_static_magma PRIVATE standin_cublas runtime13)
add_executable(work_static_cublas programs/work.c libraries/magma.c libraries/cublas.c)
target_compile_options(work_static_cublas PRIVATE -fno-optimize-sibling-calls -fno-inline)
target_link_libraries(work_static_cublas PRIVATE static_runtime)
standin_program(clocks clocks.c runtime13)
standin_program(endings endings.c runtime13)
standin_program(interruptions interruptions.c runtime13)
target_link_libraries(interruptions PRIVATE m)
standin_program(processes processes.c runtime13)
standin_program(stacks stacks.cpp runtime13)
standin_program(stacks_with_frame_pointers stacks.cpp runtime13)
target_compile_options(stacks_with_frame_pointers PRIVATE -O0)

if(CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(name host_timers event_timers)
  standin_program(standin_${name} ../../timers/${name}.cpp runtime13)
  standin_program(blind_${name} ../../timers/${name}.cpp runtime13)
  target_compile_options(blind_${name} PRIVATE -fdebug-prefix-map=${PROJECT_SOURCE_DIR}=/nowhere)
  set_target_properties(standin_${name} blind_${name} PROPERTIES CXX_STANDARD 17)
  set_source_files_properties(programs/../../timers/${name}.cpp PROPERTIES
    COMPILE_OPTIONS -fno-optimize-sibling-calls)
endforeach()

standin_program(orders orders.c runtime13)
target_link_libraries(orders PRIVATE standin_driver)
standin_program(timing timing.c runtime13)
target_link_libraries(timing PRIVATE standin_driver)
set_target_properties(timing PROPERTIES ENABLE_EXPORTS ON)
foreach(major 12 13)
  nvidia_library(cupti${major} cupti ${major} libraries/cupti.c)
  target_include_directories(cupti${major} SYSTEM PRIVATE ${CUPTI_INCLUDE})
  target_link_libraries(cupti${major} PRIVATE standin_driver CUDA::toolkit)
  set_target_properties(cupti${major} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/cupti)
endforeach()

standin_program(work_with_asan work.c runtime13)
standin_program(work_with_tsan work.c runtime13)
standin_program(processes_with_tsan processes.c runtime13)
add_preload(preload_with_tsan)
foreach(target work_with_asan work_with_tsan processes_with_tsan preload_with_tsan)
  string(REGEX REPLACE ".*_asan" -fsanitize=address flag ${target})
  string(REGEX REPLACE ".*_tsan" -fsanitize=thread flag ${flag})
  target_compile_options(${target} PRIVATE ${flag})
  target_link_options(${target} PRIVATE ${flag})
endforeach()
# ThreadSanitizer calls dlsym before instrumented code can run.
set_source_files_properties(
  ${PROJECT_SOURCE_DIR}/interpose/hooks/lookup.c ${PROJECT_SOURCE_DIR}/interpose/real/loader.c
  ${PROJECT_SOURCE_DIR}/interpose/guard/counter_watch.c
  PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
