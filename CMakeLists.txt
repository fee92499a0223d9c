cmake_minimum_required(VERSION 3.25)
project(stagesim VERSION 0.1.0 DESCRIPTION "A GPU emulator for memory staging" LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(STAGESIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STAGESIM_IMPORTER "Build the OpenCL C and CUDA importer, which needs Clang and LLVM 19" ON)
option(STAGESIM_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(Boost 1.74 REQUIRED COMPONENTS fiber context)

include(tools/cmake/embed.cmake)
include(tools/cmake/modules.cmake)

add_subdirectory(isa)
add_subdirectory(sim)
add_subdirectory(tools)
if(STAGESIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
