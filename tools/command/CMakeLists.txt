file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stagesim EXCLUDE_FROM_ALL ${sources})
stagesim_configure(stagesim)
target_link_libraries(stagesim PRIVATE stagesim_request stagesim_console)
