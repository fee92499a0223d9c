stagesim_module(execution HOT USES checks decoding LIBRARIES Boost::fiber Boost::context TBB::tbb)
