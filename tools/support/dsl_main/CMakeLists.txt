# A DSL file is linked against this at run time. It is shared so that the link is short, and has no soname so that
# the result names it by its path, wherever stagesim was installed.
stagesim_module(dsl_main PLUGIN stagesim_recorder USES dsl flag_names serialization)
stagesim_find_bundled_libraries(stagesim_recorder .)
install(TARGETS stagesim_recorder LIBRARY DESTINATION lib/stagesim)
