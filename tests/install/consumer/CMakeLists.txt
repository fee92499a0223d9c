# A user's project. It fetches stagesim if it is given STAGESIM_URL, and else looks for an installed one.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(STAGESIM_URL)
    include(FetchContent)
    FetchContent_Declare(stagesim GIT_REPOSITORY "${STAGESIM_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(stagesim)
    set(examples "${stagesim_SOURCE_DIR}/examples")
else()
    find_package(stagesim 0.1 REQUIRED)
    set(examples "${stagesim_DIR}/../../../share/stagesim/examples")
endif()

add_executable(consumer main.cpp)
target_include_directories(consumer PRIVATE "${examples}")
target_link_libraries(consumer PRIVATE stagesim::stagesim)
