add_library(stagesim_test_main STATIC main.cpp)
stagesim_configure(stagesim_test_main)
target_compile_options(stagesim_test_main PRIVATE -O0)
target_link_libraries(stagesim_test_main PUBLIC Catch2::Catch2 PRIVATE TBB::tbb)
