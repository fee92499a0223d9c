stagesim_module(trace HOT USES devices machine LIBRARIES Boost::headers)
