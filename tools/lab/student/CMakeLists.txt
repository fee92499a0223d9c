stagesim_module(student USES answers)
