# Node.js, Chromium and ESLint are looked up on the PATH when the tests run.
add_test(NAME page_lint COMMAND eslint --format unix sim/page tests/sim/page WORKING_DIRECTORY "${stagesim_SOURCE_DIR}")
# Only Debian's own Node.js knows where Debian's ESLint keeps its modules.
set_tests_properties(page_lint PROPERTIES ENVIRONMENT NODE_PATH=/usr/share/nodejs)

if(STAGESIM_IMPORTER)
    add_custom_target(test_page ALL)
    add_dependencies(test_page stagesim)
    add_test(NAME page COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/page_test.js" "$<TARGET_FILE:stagesim>")
    set_tests_properties(page PROPERTIES TIMEOUT 300)
endif()
