stagesim_add_folders()
stagesim_module(cli PROGRAM stagesim USES flag_names study exporting grading student)
set_target_properties(stagesim PROPERTIES STAGESIM_STATIC_CLANG ON)
# At a fixed address, Clang's tables need no relocation at each start.
target_link_options(stagesim PRIVATE -no-pie)
stagesim_find_bundled_libraries(stagesim ../lib/stagesim)
