find_package(Threads REQUIRED)
stagesim_module(console USES report LIBRARIES Threads::Threads)
