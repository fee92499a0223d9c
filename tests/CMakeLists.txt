find_package(Catch2 REQUIRED)
include(../tools/cmake/tests.cmake)
stagesim_add_folders()
