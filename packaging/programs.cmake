# The two programs. Like the Makefile's, they hold the libraries' objects.

find_package(Threads REQUIRED)

file(GLOB page_files CONFIGURE_DEPENDS report/page/web/*)
add_custom_command(OUTPUT "${generated}/page_head.inc" VERBATIM
    COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/report/page/embed.py"
        "${generated}/page_head.inc"
    DEPENDS report/page/embed.py ${page_files})

# What the programs share is an archive, from which each takes only what it uses.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS report/*.c cli/input/*.c cli/os/*.c)
add_library(spv2mimg_common STATIC "${generated}/page_head.inc")
target_compile_definitions(spv2mimg_common PUBLIC
    _POSIX_C_SOURCE=200809L _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64)
target_link_libraries(spv2mimg_common PUBLIC Threads::Threads)
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/cli/os/posix/")
    target_link_libraries(spv2mimg_common PUBLIC shlwapi shell32 -static)
else()
    list(FILTER sources EXCLUDE REGEX "/cli/os/windows/")
endif()
target_sources(spv2mimg_common PRIVATE ${sources})

foreach(name mimg spv2mimg)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/${name}/*.c)
    list(FILTER sources EXCLUDE REGEX "/containers/(fossilize/|no_archives)")
    add_executable(${name}_program ${sources})
    add_executable(spv2mimg::${name}_program ALIAS ${name}_program)
    set_target_properties(${name}_program PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(${name}_program PRIVATE spv2mimg_common mimg_objects)
endforeach()
target_link_libraries(spv2mimg_program PRIVATE spv2mimg_objects)

find_package(ZLIB QUIET)
find_path(SPV2MIMG_CJSON_HEADERS cJSON.h PATH_SUFFIXES cjson)
find_library(SPV2MIMG_CJSON_LIBRARY cjson)
if(ZLIB_FOUND AND SPV2MIMG_CJSON_HEADERS AND SPV2MIMG_CJSON_LIBRARY)
    file(GLOB sources CONFIGURE_DEPENDS cli/spv2mimg/containers/fossilize/*.c)
    target_include_directories(spv2mimg_program SYSTEM PRIVATE "${SPV2MIMG_CJSON_HEADERS}")
    target_link_libraries(spv2mimg_program PRIVATE ZLIB::ZLIB "${SPV2MIMG_CJSON_LIBRARY}")
else()
    message(STATUS "spv2mimg: without zlib and cJSON, Fossilize archives cannot be read")
    set(sources cli/spv2mimg/containers/no_archives.c)
endif()
target_sources(spv2mimg_program PRIVATE ${sources})

if(NOT WIN32)
    include(packaging/server.cmake)
endif()
