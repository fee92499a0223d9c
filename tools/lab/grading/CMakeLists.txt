find_package(nlohmann_json 3.11 REQUIRED)
stagesim_module(grading USES sandbox submissions LIBRARIES nlohmann_json::nlohmann_json TBB::tbb)
stagesim_embed(stagesim_grading autograder_scripts . autograder/setup.sh autograder/run_autograder)
