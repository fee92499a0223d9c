find_package(Eigen3 REQUIRED NO_MODULE)
stagesim_runtime_library(cudart stagesim_cudart USES client isa LIBRARIES Eigen3::Eigen ${CMAKE_DL_LIBS})
# The runtime defines the functions that the front end's headers declare.
target_include_directories(stagesim_cudart SYSTEM PRIVATE "${stagesim_SOURCE_DIR}/isa/frontends/clang/cuda/headers")
