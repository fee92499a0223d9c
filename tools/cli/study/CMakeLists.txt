find_package(nlohmann_json 3.11 REQUIRED)
stagesim_module(study USES request console LIBRARIES nlohmann_json::nlohmann_json)
