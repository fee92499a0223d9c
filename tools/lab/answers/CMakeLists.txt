find_package(nlohmann_json 3.11 REQUIRED)
stagesim_module(answers USES course verification importer dsl_files installation LIBRARIES nlohmann_json::nlohmann_json)
