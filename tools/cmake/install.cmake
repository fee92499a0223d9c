# What `cmake --install` lays out. The command finds the rest from its own place, so the folders' names are fixed
# and the prefix can be moved.

# The installed library is one shared object: a program that uses it then needs none of our dependencies' headers.
list(TRANSFORM library_modules REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE library_objects)
add_library(stagesim_shared SHARED ${library_objects})
target_link_libraries(stagesim_shared PRIVATE stagesim_api)
target_compile_features(stagesim_shared INTERFACE cxx_std_20)
set_target_properties(stagesim_shared PROPERTIES
    OUTPUT_NAME stagesim EXPORT_NAME stagesim LINKER_LANGUAGE CXX
    # It goes up with each release in which a public type changes its layout.
    SOVERSION 2)

set_target_properties(stagesim PROPERTIES EXPORT_NAME command)
set_target_properties(stagesim_shared PROPERTIES STAGESIM_STATIC_CLANG ON)
# A program that uses the library may have another LLVM, such as its OpenCL driver's.
target_link_options(stagesim_shared PRIVATE LINKER:--exclude-libs,ALL)
stagesim_find_bundled_libraries(stagesim_shared stagesim)
# Whoever has built the command can install.
add_dependencies(stagesim stagesim_shared)

install(TARGETS stagesim stagesim_shared EXPORT stagesim
    RUNTIME DESTINATION bin LIBRARY DESTINATION lib INCLUDES DESTINATION include)
get_property(runtime_libraries GLOBAL PROPERTY STAGESIM_RUNTIME_LIBRARIES)
foreach(library IN LISTS runtime_libraries)
    add_dependencies(stagesim ${library})
    install(TARGETS ${library} LIBRARY DESTINATION lib/stagesim)
endforeach()
install(DIRECTORY isa/include/ sim/include/ DESTINATION include)
install(DIRECTORY examples/ DESTINATION share/stagesim/examples PATTERN labs EXCLUDE)
install(DIRECTORY examples/labs DESTINATION share/stagesim)
install(DIRECTORY sim/timing/devices/files/ DESTINATION share/stagesim/devices)
install(DIRECTORY docs/ DESTINATION share/doc/stagesim)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(stagesim-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT stagesim NAMESPACE stagesim:: FILE stagesim-targets.cmake DESTINATION lib/cmake/stagesim)
install(FILES tools/cmake/stagesim-config.cmake "${PROJECT_BINARY_DIR}/stagesim-config-version.cmake"
    DESTINATION lib/cmake/stagesim)
