file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stagesim ${sources})
stagesim_configure(stagesim)
target_link_libraries(stagesim PRIVATE stagesim_study stagesim_export stagesim_grading stagesim_student)
set_target_properties(stagesim PROPERTIES STAGESIM_STATIC_CLANG ON)
# At a fixed address, Clang's tables need no relocation at each start.
target_link_options(stagesim PRIVATE -no-pie)
stagesim_find_bundled_libraries(stagesim ../lib/stagesim)
