find_package(nlohmann_json 3.11 REQUIRED)
stagesim_test(report USES report inputs LIBRARIES nlohmann_json::nlohmann_json)
stagesim_add_folders()
