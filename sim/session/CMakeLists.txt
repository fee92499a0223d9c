stagesim_module(session USES advice inputs left_out page)

# All that a user's program needs.
add_library(stagesim_api INTERFACE)
target_link_libraries(stagesim_api INTERFACE stagesim_verification stagesim_dsl stagesim_importer)
set_target_properties(stagesim_api PROPERTIES EXPORT_NAME stagesim)
add_library(stagesim::stagesim ALIAS stagesim_api)
