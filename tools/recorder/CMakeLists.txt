# A DSL file is linked against this at run time. It is shared so that the link is short, and has no soname so that
# the result names it by its path, wherever stagesim was installed.
add_library(stagesim_recorder MODULE main.cpp)
stagesim_configure(stagesim_recorder)
target_link_libraries(stagesim_recorder PRIVATE stagesim_dsl stagesim_serialization)
stagesim_find_bundled_libraries(stagesim_recorder .)
install(TARGETS stagesim_recorder LIBRARY DESTINATION lib/stagesim)
