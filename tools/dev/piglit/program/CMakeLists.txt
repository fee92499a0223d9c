stagesim_module(piglit_main NAMESPACE stagesim::tools::piglit PROGRAM stagesim-piglit USES piglit flags)
target_compile_definitions(stagesim-piglit PRIVATE
    STAGESIM_PIGLIT_FOLDER="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit")
