stagesim_module(student USES marking)
