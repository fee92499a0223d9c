stagesim_test(machine USES trials inputs dsl LIBRARIES Boost::fiber)
