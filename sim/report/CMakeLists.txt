find_package(nlohmann_json 3.11 REQUIRED)
stagesim_add_folders()
stagesim_module(report USES findings LIBRARIES nlohmann_json::nlohmann_json Boost::headers)
target_compile_definitions(stagesim_report PRIVATE STAGESIM_VERSION="${stagesim_VERSION}")
