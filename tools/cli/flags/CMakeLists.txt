find_package(CLI11 REQUIRED)
stagesim_module(flags LIBRARIES CLI11::CLI11)
