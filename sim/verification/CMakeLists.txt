stagesim_module(verification USES session LIBRARIES TBB::tbb)
