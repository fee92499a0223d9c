if(STAGESIM_IMPORTER)
    find_package(nlohmann_json 3.11 REQUIRED)
    stagesim_test(h100 USES request session LIBRARIES nlohmann_json::nlohmann_json)
endif()
