stagesim_add_folders()
stagesim_module(machine HOT USES checks decoding LIBRARIES Boost::fiber Boost::context TBB::tbb)
