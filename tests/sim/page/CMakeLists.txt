if(STAGESIM_IMPORTER)
    # Node.js and Chromium are looked up on the PATH when the test runs.
    add_custom_target(test_page ALL)
    add_dependencies(test_page stagesim)
    add_test(NAME page COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/page_test.js" "$<TARGET_FILE:stagesim>")
endif()
