# Every folder of sources is one module. Its CMakeLists.txt names what it may use, so the build files are the
# dependency graph.

# Adds each folder below the current one that has a CMakeLists.txt.
function(stagesim_add_folders)
    file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        get_filename_component(folder "${list}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# A folder compiles as one unit: parsing headers once per folder keeps the build and clang-tidy short.
function(stagesim_configure target)
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PUBLIC
        "$<BUILD_INTERFACE:${stagesim_SOURCE_DIR}>"
        "$<BUILD_INTERFACE:${stagesim_SOURCE_DIR}/isa/include>"
        "$<BUILD_INTERFACE:${stagesim_SOURCE_DIR}/sim/include>")
    # A kernel's results must not depend on which multiply-adds the host compiler chooses to fuse.
    target_compile_options(${target} PRIVATE
        -ffp-contract=off -fno-math-errno -fno-semantic-interposition
        -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${STAGESIM_WERROR}>:-Werror>)
    target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# stagesim_module(NAME [HOT] [USES module...] [LIBRARIES target...])
# Builds the current folder's sources as stagesim_NAME. A HOT module is optimised in every build type.
function(stagesim_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "HOT" "" "USES;LIBRARIES")
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_library(stagesim_${name} STATIC ${sources})
    stagesim_configure(stagesim_${name})
    list(TRANSFORM module_USES PREPEND stagesim_)
    target_link_libraries(stagesim_${name} PUBLIC ${module_USES} PRIVATE ${module_LIBRARIES})
    target_compile_options(stagesim_${name} PRIVATE $<$<OR:$<BOOL:${module_HOT}>,$<CONFIG:Release>>:-O2>)
    set_property(GLOBAL APPEND PROPERTY STAGESIM_MODULES stagesim_${name})
endfunction()

# stagesim_test(NAME [USES module...] [LIBRARIES target...])
# Builds the current folder's sources as the Catch2 suite test_NAME.
function(stagesim_test name)
    cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "USES;LIBRARIES")
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(test_${name} ${sources})
    stagesim_configure(test_${name})
    list(TRANSFORM suite_USES PREPEND stagesim_)
    target_link_libraries(test_${name} PRIVATE stagesim_test_main ${suite_USES} ${suite_LIBRARIES})
    # Tests spend their time in the modules, and compile several times faster unoptimised.
    target_compile_options(test_${name} PRIVATE -O0)
    add_test(NAME ${name} COMMAND test_${name} WORKING_DIRECTORY "${stagesim_SOURCE_DIR}")
endfunction()

# The same, for a suite that types commands in a scratch folder: see tests/tools/command/workspace.hpp.
function(stagesim_command_test name)
    find_package(nlohmann_json 3.11 REQUIRED)
    stagesim_test(${name} ${ARGN} USES process inputs LIBRARIES nlohmann_json::nlohmann_json)
    target_sources(test_${name} PRIVATE "${stagesim_SOURCE_DIR}/tests/tools/command/workspace.cpp")
    target_compile_definitions(test_${name} PRIVATE "STAGESIM_PROGRAM_FOLDER=\"$<TARGET_FILE_DIR:stagesim>\"")
    add_dependencies(test_${name} stagesim)
endfunction()
