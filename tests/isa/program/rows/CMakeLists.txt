# Each test adds one row to the opcode table, and compiles the machine's functions across lanes with it.
function(try_row name row)
    set(overlay "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    file(GENERATE OUTPUT "${overlay}/isa/program/opcode_rows_end.def"
        CONTENT "${row}\n#include \"${stagesim_SOURCE_DIR}/isa/program/opcode_rows_end.def\"\n")
    add_library(${name} OBJECT EXCLUDE_FROM_ALL "${stagesim_SOURCE_DIR}/sim/machine/instructions/lane_functions.cpp")
    stagesim_configure(${name})
    set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    target_include_directories(${name} BEFORE PRIVATE "${overlay}")
    target_compile_options(${name} PRIVATE -O0)
    add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target ${name})
    set_tests_properties(${name} PROPERTIES RESOURCE_LOCK build_folder)
endfunction()

try_row(row_complete [[ARITHMETIC(twice, "twice", "T:T", integer, wraps, unsigned_integer, a + a)]])

try_row(row_without_traits [[ARITHMETIC(twice, "twice", "T:T", integer, unsigned_integer, a + a)]])
set_tests_properties(row_without_traits PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*(requires 7|too few) arguments")

try_row(row_without_handler [[LANE_FUNCTION(elect, "elect", "p:l", cross_lane, none)]])
set_tests_properties(row_without_handler PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*elect[^\n]* not handled")
