find_package(nlohmann_json 3.11 REQUIRED)
add_subdirectory(assets)
stagesim_module(page USES page_assets report LIBRARIES nlohmann_json::nlohmann_json)
