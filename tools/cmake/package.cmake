# What `cpack` makes in the build folder: the Debian package, or with `-G TGZ` the archive.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_FILE_NAME "stagesim-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/complete_archive.cmake")
set(CPACK_STAGESIM_COMMAND "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/stagesim")
set(CPACK_PACKAGE_CONTACT "The stagesim authors")
set(CPACK_PACKAGE_DESCRIPTION
    "It runs kernels written in a C++ DSL, OpenCL C or CUDA without a GPU, reports
races and other faults, and predicts stalls for each instruction. It comes with
a library and a lab course.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# Beside the libraries: g++ compiles DSL files, bubblewrap confines submissions, unzip opens them, and zip packs
# autograders.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++ (>= 4:12), bubblewrap (>= 0.7), unzip, zip")
if(STAGESIM_IMPORTER)
    # The headers that Clang gives every OpenCL C and CUDA file.
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", libclang-common-19-dev")
endif()
set(CPACK_DEBIAN_PACKAGE_SUGGESTS cmake)

# Debian looks for the licence under this name.
install(FILES docs/LICENSE DESTINATION share/doc/stagesim RENAME copyright)

include(CPack)
