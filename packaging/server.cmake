# spv2mimg-glslang, if a C++ compiler and the library of glslang 12 or later are found.
# glslang's own CMake files are not used: some installations of them stop the whole build.

find_path(SPV2MIMG_GLSLANG_HEADERS glslang/Public/resource_limits_c.h HINTS ENV VULKAN_SDK
    PATH_SUFFIXES include)
include(CheckLanguage)
if(SPV2MIMG_GLSLANG_HEADERS)
    check_language(CXX)
endif()

if(SPV2MIMG_GLSLANG_HEADERS AND CMAKE_CXX_COMPILER)
    enable_language(CXX)
    # In the order in which they link. Later releases have fewer of them.
    set(libraries "")
    foreach(name glslang-default-resource-limits SPIRV glslang MachineIndependent HLSL OGLCompiler
            OSDependent GenericCodeGen SPIRV-Tools-opt SPIRV-Tools)
        find_library(SPV2MIMG_LIBRARY_${name} ${name} HINTS "${SPV2MIMG_GLSLANG_HEADERS}/../lib")
        if(SPV2MIMG_LIBRARY_${name})
            list(APPEND libraries "${SPV2MIMG_LIBRARY_${name}}")
        endif()
    endforeach()
    set(CMAKE_CXX_STANDARD 17)
    set(CMAKE_REQUIRED_INCLUDES "${SPV2MIMG_GLSLANG_HEADERS}")
    set(CMAKE_REQUIRED_LIBRARIES ${libraries} ${CMAKE_THREAD_LIBS_INIT})
    include(CheckCXXSourceCompiles)
    check_cxx_source_compiles("#include <glslang/Include/glslang_c_interface.h>
        #include <glslang/Public/resource_limits_c.h>
        int main() { glslang_program_SPIRV_generate(0, {}); return !glslang_default_resource(); }"
        SPV2MIMG_GLSLANG_LINKS)
endif()

if(SPV2MIMG_GLSLANG_HEADERS AND SPV2MIMG_GLSLANG_LINKS)
    add_executable(spv2mimg-glslang cli/glslang/server.cpp)
    target_include_directories(spv2mimg-glslang SYSTEM PRIVATE "${SPV2MIMG_GLSLANG_HEADERS}")
    target_link_libraries(spv2mimg-glslang PRIVATE ${libraries} Threads::Threads)
    add_dependencies(spv2mimg_program spv2mimg-glslang)
else()
    message(STATUS "spv2mimg: without glslang's library, sources take longer to compile")
endif()
