stagesim_test(module_graph USES process)
target_compile_definitions(test_module_graph PRIVATE "CMAKE_PROGRAM=\"${CMAKE_COMMAND}\"")
