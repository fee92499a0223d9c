stagesim_add_folders()
stagesim_module(machine HOT USES decoding LIBRARIES Boost::fiber Boost::context TBB::tbb)
target_link_libraries(stagesim_machine PUBLIC Boost::headers)
