# GPUTRACE_CHECK opens a copy of this decoder, which is installed beside the preload.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  find_library(ZYDIS Zydis REQUIRED)
  configure_file(${ZYDIS} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gputrace/libZydis.so COPYONLY)
  install(DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/gputrace DESTINATION lib)
endif()

# A function, since the tests build it once more with a sanitizer.
function(add_preload target)
  set(root ${PROJECT_SOURCE_DIR}/interpose)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/*.c ${root}/*.S)
  add_library(${target} SHARED ${sources})
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden
    INSTALL_RPATH $ORIGIN/gputrace
    BUILD_WITH_INSTALL_RPATH ON
    LINK_DEPENDS ${root}/hooks/exports.map)
  target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/schema)
  set_source_files_properties(${root}/hooks/forward.S PROPERTIES
    OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/schema/hooks.inc)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:-fno-plt>)
  target_link_libraries(${target} PRIVATE schema ${CMAKE_DL_LIBS} pthread)
  # The unwinder is a private copy, so that the program's exceptions never meet it.
  target_link_options(${target} PRIVATE -static-libgcc
    LINKER:--version-script=${root}/hooks/exports.map
    LINKER:--entry=courier_main,--undefined=courier_main
    LINKER:--exclude-libs,ALL,--as-needed,-z,defs,-z,nodelete,-z,now)
endfunction()

add_preload(preload)
set_target_properties(preload PROPERTIES OUTPUT_NAME gputrace INTERPROCEDURAL_OPTIMIZATION ON)
install(TARGETS preload LIBRARY DESTINATION lib)
