add_executable(stagesim-piglit main.cpp)
stagesim_configure(stagesim-piglit)
target_link_libraries(stagesim-piglit PRIVATE stagesim_piglit stagesim_flags)
target_compile_definitions(stagesim-piglit PRIVATE
    STAGESIM_PIGLIT_FOLDER="/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/piglit")
