cmake_minimum_required(VERSION 3.25)
project(stagesim VERSION 0.1.0 DESCRIPTION "A GPU emulator for memory staging" LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(STAGESIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STAGESIM_IMPORTER "Build the OpenCL C and CUDA importer, which needs Clang and LLVM 19" ON)
option(STAGESIM_UNITY "Compile each folder as one unit" ON)
option(STAGESIM_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS fiber context)

include(tools/cmake/embed.cmake)
include(tools/cmake/module_graph.cmake)
include(tools/cmake/modules.cmake)

# A project that embeds stagesim builds only the parts that it uses, and installs none.
set(on_demand "")
if(NOT PROJECT_IS_TOP_LEVEL)
    set(on_demand EXCLUDE_FROM_ALL)
endif()
add_subdirectory(isa ${on_demand})
add_subdirectory(sim ${on_demand})
get_property(library_modules GLOBAL PROPERTY STAGESIM_LIBRARIES)
add_subdirectory(tools ${on_demand})
stagesim_enforce_module_graph()
add_executable(stagesim::command ALIAS stagesim)

if(PROJECT_IS_TOP_LEVEL)
    include(tools/cmake/install.cmake)
    include(tools/cmake/package.cmake)
endif()
if(STAGESIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
