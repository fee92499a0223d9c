# stagesim_embed(TARGET NAME FOLDER FILE...)
# Compiles text files into TARGET, so that the program needs nothing beside it. One source of the target then has
#
#     constexpr std::pair<std::string_view, std::string_view> files[] = {
#     #include "NAME.inc"
#     };
#
# with each file's path, relative to FOLDER, and its text.
if(CMAKE_SCRIPT_MODE_FILE)
    set(rows "")
    foreach(path IN LISTS FILES)
        get_filename_component(absolute "${path}" ABSOLUTE BASE_DIR "${BASE}")
        file(RELATIVE_PATH name "${BASE}/${FOLDER}" "${absolute}")
        file(READ "${absolute}" text)
        file(SIZE "${absolute}" size)
        string(APPEND rows "{\"${name}\", {R\"embedded(${text})embedded\", ${size}}},\n")
    endforeach()
    file(WRITE "${OUTPUT}" "${rows}")
    return()
endif()

function(stagesim_embed target name folder)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc")
    add_custom_command(
        OUTPUT "${output}"
        COMMAND "${CMAKE_COMMAND}" "-DBASE=${CMAKE_CURRENT_SOURCE_DIR}" "-DFOLDER=${folder}" "-DFILES=${ARGN}"
                "-DOUTPUT=${output}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        DEPENDS ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
        VERBATIM)
    target_sources(${target} PRIVATE "${output}")
    target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
