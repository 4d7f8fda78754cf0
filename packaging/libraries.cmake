# Makes the internal names of a static library local, as the Makefile does, so that none meets a
# name of the user's.
function(spv2mimg_hide_internal_names name)
    separate_arguments(flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
    list(FILTER flags INCLUDE REGEX "^-m[0-9x]")
    set(archive "$<TARGET_FILE:${name}>")
    set(merged "$<TARGET_FILE:${name}>.o")
    target_compile_options(${name}_objects PRIVATE -fno-lto)
    add_custom_command(TARGET ${name} POST_BUILD VERBATIM
        COMMAND "${CMAKE_C_COMPILER}" ${flags} -r -nostdlib -Wl,--whole-archive "${archive}"
            -o "${merged}"
        COMMAND "${CMAKE_OBJCOPY}" --localize-hidden "${merged}"
        COMMAND "${CMAKE_COMMAND}" -E remove "${archive}"
        COMMAND "${CMAKE_AR}" rcs "${archive}" "${merged}")
endfunction()

# The library spv2mimg::NAME, of the files that match the patterns, in subfolders too.
function(spv2mimg_add_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
    # Xcode may not build a library that holds only objects, so it compiles one source itself.
    set(anchor "${generated}/${name}_anchor.c")
    file(GENERATE OUTPUT "${anchor}" CONTENT "typedef int anchor;\n")
    add_library(${name}_objects OBJECT ${sources})
    add_library(${name} $<TARGET_OBJECTS:${name}_objects> "${anchor}")
    add_library(spv2mimg::${name} ALIAS ${name})
    target_include_directories(${name} INTERFACE "${public}")
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${abi})
    if(NOT BUILD_SHARED_LIBS AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND CMAKE_OBJCOPY
            AND NOT CMAKE_CROSSCOMPILING)
        spv2mimg_hide_internal_names(${name})
    endif()
endfunction()
