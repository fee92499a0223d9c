stagesim_module(dsl NAMESPACE stagesim::dsl USES passes)
