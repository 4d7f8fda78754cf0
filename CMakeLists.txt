# For projects that take spv2mimg through add_subdirectory or FetchContent: see installing.md.
# The Makefile is the main build. Both take every C file of a folder, so neither lists sources.
cmake_minimum_required(VERSION 3.16...3.25)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "This would overwrite the Makefile. Use another folder: cmake -B build/cmake")
endif()

file(STRINGS translate/spv2mimg.h version REGEX "define SPV2MIMG_VERSION")
string(REGEX REPLACE ".*\"(.*)\"" "\\1" version "${version}")
file(STRINGS Makefile abi REGEX "^ABI = ")
string(REPLACE "ABI = " "" abi "${abi}")
project(spv2mimg VERSION ${version} LANGUAGES C)

include(CMakeDependentOption)
cmake_dependent_option(SPV2MIMG_PROGRAMS "Build the spv2mimg and mimg programs" ON "NOT MSVC" OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)
# Files reuse the names of their static functions.
set(CMAKE_UNITY_BUILD OFF)
# The public headers export their names with a pragma of GNU C.
include(CheckSymbolExists)
check_symbol_exists(__GNUC__ stddef.h SPV2MIMG_GNU_C)
if(SPV2MIMG_GNU_C)
    set(CMAKE_C_VISIBILITY_PRESET hidden)
endif()

find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
set(grammar spirv/unified1/spirv.core.grammar.json)
find_path(SPV2MIMG_SPIRV_HEADERS ${grammar} HINTS "${SPIRV-Headers_SOURCE_DIR}" ENV VULKAN_SDK
    PATHS /usr PATH_SUFFIXES include CMAKE_FIND_ROOT_PATH_BOTH DOC "The folder that holds spirv/")
if(NOT EXISTS "${SPV2MIMG_SPIRV_HEADERS}/${grammar}")
    message(FATAL_ERROR "Install SPIRV-Headers, or set SPV2MIMG_SPIRV_HEADERS to the folder that "
        "holds ${grammar}")
endif()

# Headers are copied, so that users see no private one and a cross compiler none of the host's.
set(generated "${PROJECT_BINARY_DIR}/generated")
set(public "${PROJECT_BINARY_DIR}/include")
file(COPY "${SPV2MIMG_SPIRV_HEADERS}/spirv/unified1" DESTINATION "${generated}/spirv"
    NO_SOURCE_PERMISSIONS FILES_MATCHING PATTERN "*.h")
file(MAKE_DIRECTORY "${public}")
file(GLOB headers mimg/mimg.h translate/spv2mimg*.h)
foreach(header IN LISTS headers)
    configure_file("${header}" "${public}" COPYONLY)
endforeach()
include_directories(BEFORE . mimg translate "${generated}")

add_custom_command(OUTPUT "${generated}/grammar.inc" VERBATIM
    COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/scripts/generate-grammar"
        "${SPV2MIMG_SPIRV_HEADERS}/${grammar}" > "${generated}/grammar.inc"
    DEPENDS scripts/generate-grammar "${SPV2MIMG_SPIRV_HEADERS}/${grammar}")

include(packaging/libraries.cmake)
spv2mimg_add_library(mimg mimg/*.c)
spv2mimg_add_library(spv2mimg support/*.c spirv/*.c analysis/*.c translate/*.c)
target_sources(spv2mimg_objects PRIVATE "${generated}/grammar.inc")
target_link_libraries(spv2mimg PUBLIC mimg)

if(SPV2MIMG_PROGRAMS)
    include(packaging/programs.cmake)
endif()
