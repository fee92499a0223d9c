# What find_package(stagesim) reads. It defines the library stagesim::stagesim and the program stagesim::command.
include("${CMAKE_CURRENT_LIST_DIR}/stagesim-targets.cmake")
