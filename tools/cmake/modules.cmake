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

# stagesim_find_bundled_libraries(TARGET PATH)
# Lets a binary find the libraries of a bundle, in the folder at PATH from its own. The older kind of search path
# is used, since only that kind also serves the libraries' own dependencies.
function(stagesim_find_bundled_libraries target path)
    set_target_properties(${target} PROPERTIES
        BUILD_RPATH "$ORIGIN/${path}" INSTALL_RPATH "$ORIGIN/${path}" INSTALL_RPATH_USE_LINK_PATH ON)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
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

# stagesim_test(NAME [USES module...] [LIBRARIES target...] [NEEDS need...])
# Builds the current folder's sources as the Catch2 suite test_NAME. Its cases with the tag [needs_NEED] run apart.
function(stagesim_test name)
    cmake_parse_arguments(PARSE_ARGV 1 suite "" "" "USES;LIBRARIES;NEEDS")
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    add_executable(test_${name} ${sources})
    stagesim_configure(test_${name})
    list(TRANSFORM suite_USES PREPEND stagesim_)
    target_link_libraries(test_${name} PRIVATE stagesim_test_main ${suite_USES} ${suite_LIBRARIES})
    # Tests spend their time in the modules, and compile several times faster unoptimised.
    target_compile_options(test_${name} PRIVATE -O0)
    list(TRANSFORM suite_NEEDS REPLACE ".+" "~[needs_\\0]" OUTPUT_VARIABLE exclusions)
    add_test(NAME ${name} COMMAND test_${name} ${exclusions} WORKING_DIRECTORY "${stagesim_SOURCE_DIR}")
    foreach(need IN LISTS suite_NEEDS)
        stagesim_test_needing(${need} ${name} "$<TARGET_FILE:test_${name}>" "[needs_${need}]")
    endforeach()
endfunction()

# stagesim_test_needing(NEED NAME COMMAND...)
# Adds the test NAME_with_NEED, which is skipped on a system that lacks NEED: see tests/support/needs.sh.
function(stagesim_test_needing need name)
    add_test(NAME ${name}_with_${need} COMMAND bash tests/support/needs.sh ${need} ${ARGN}
        WORKING_DIRECTORY "${stagesim_SOURCE_DIR}")
    set_tests_properties(${name}_with_${need} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# The same, for a suite that types commands in a scratch folder: see tests/tools/command/workspace.hpp.
function(stagesim_command_test name)
    find_package(nlohmann_json 3.11 REQUIRED)
    stagesim_test(${name} ${ARGN} USES process inputs LIBRARIES nlohmann_json::nlohmann_json)
    target_sources(test_${name} PRIVATE "${stagesim_SOURCE_DIR}/tests/tools/command/workspace.cpp")
    target_compile_definitions(test_${name} PRIVATE "STAGESIM_PROGRAM_FOLDER=\"$<TARGET_FILE_DIR:stagesim>\"")
    add_dependencies(test_${name} stagesim)
endfunction()
