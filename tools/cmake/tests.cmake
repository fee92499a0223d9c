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

# The same, for a suite that types commands in a scratch folder: see tests/tools/cli/workspace.hpp.
function(stagesim_command_test name)
    find_package(nlohmann_json 3.11 REQUIRED)
    stagesim_test(${name} ${ARGN} USES process inputs LIBRARIES nlohmann_json::nlohmann_json)
    set(workspace "${stagesim_SOURCE_DIR}/tests/tools/cli/workspace.cpp")
    target_sources(test_${name} PRIVATE "${workspace}")
    get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
    set_source_files_properties("${workspace}" PROPERTIES UNITY_GROUP "in_${folder}")
    target_compile_definitions(test_${name} PRIVATE "STAGESIM_PROGRAM_FOLDER=\"$<TARGET_FILE_DIR:stagesim>\"")
    add_dependencies(test_${name} stagesim)
endfunction()
