stagesim_module(timing HOT USES devices lowering execution launch program)
