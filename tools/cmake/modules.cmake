# A module is a folder with a CMakeLists.txt, which names the modules that it may use. So the build files are the
# dependency graph, and module_graph.cmake holds the sources to it.

set(STAGESIM_OPTIMIZATION -O2 CACHE STRING "How the modules are optimised")
mark_as_advanced(STAGESIM_OPTIMIZATION)

# Adds each folder below the current one that has a CMakeLists.txt.
function(stagesim_add_folders)
    file(GLOB lists CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        get_filename_component(folder "${list}" DIRECTORY)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# A folder compiles as one unit: parsing headers once per folder keeps the build and clang-tidy short.
function(stagesim_configure target)
    set_target_properties(${target} PROPERTIES
        UNITY_BUILD ${STAGESIM_UNITY} UNITY_BUILD_MODE GROUP CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
    get_target_property(sources ${target} SOURCES)
    foreach(source IN LISTS sources)
        get_filename_component(folder "${source}" DIRECTORY)
        get_filename_component(folder "${folder}" NAME)
        set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "in_${folder}")
    endforeach()
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PUBLIC
        "$<BUILD_INTERFACE:${stagesim_SOURCE_DIR}>"
        "$<BUILD_INTERFACE:${stagesim_SOURCE_DIR}/isa/include>"
        "$<BUILD_INTERFACE:${stagesim_SOURCE_DIR}/sim/include>")
    # A kernel's results must not depend on which multiply-adds the host compiler chooses to fuse.
    target_compile_options(${target} PRIVATE
        -ffp-contract=off -fno-math-errno -fno-semantic-interposition
        # A switch without a default must handle every row of the tables that its enumeration comes from.
        -Werror=switch
        -Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${STAGESIM_WERROR}>:-Werror>)
    target_link_libraries(${target} PRIVATE fmt::fmt)
endfunction()

# stagesim_find_bundled_libraries(TARGET PATH)
# Lets a binary find the libraries of a bundle, in the folder at PATH from its own. The older kind of search path
# is used, since only that kind also serves the libraries' own dependencies.
function(stagesim_find_bundled_libraries target path)
    set_target_properties(${target} PROPERTIES
        BUILD_RPATH "$ORIGIN/${path}" INSTALL_RPATH "$ORIGIN/${path}" INSTALL_RPATH_USE_LINK_PATH ON)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
endfunction()

# The files with these endings in the current folder, and in those below it that have no CMakeLists.txt.
function(stagesim_own_files result)
    list(TRANSFORM ARGN PREPEND * OUTPUT_VARIABLE patterns)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    set(own "")
    foreach(file IN LISTS files)
        file(RELATIVE_PATH below "${CMAKE_CURRENT_SOURCE_DIR}" "${file}")
        string(REGEX REPLACE "/.*" "" folder "${below}")
        if(NOT "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt" IN_LIST lists AND NOT folder STREQUAL "template")
            list(APPEND own "${file}")
        endif()
    endforeach()
    set(${result} "${own}" PARENT_SCOPE)
endfunction()

# stagesim_module(NAME [HOT] [NAMESPACE namespace] [PROGRAM target | PLUGIN target] [USES module...] [LIBRARIES target...])
# Builds the current folder's sources as the library stagesim_NAME, or as a program or a plug-in. Its code lies in
# the namespace stagesim::TOP::NAME, where TOP is isa, sim or tools. A HOT module is optimised in every build type.
function(stagesim_module name)
    cmake_parse_arguments(PARSE_ARGV 1 module "HOT" "NAMESPACE;PROGRAM;PLUGIN" "USES;LIBRARIES")
    stagesim_own_files(sources .cpp)
    if(module_PROGRAM)
        set(target ${module_PROGRAM})
        add_executable(${target} ${sources})
    elseif(module_PLUGIN)
        set(target ${module_PLUGIN})
        add_library(${target} MODULE ${sources})
    else()
        set(target stagesim_${name})
        add_library(${target} STATIC ${sources})
        set_property(GLOBAL APPEND PROPERTY STAGESIM_LIBRARIES ${target})
    endif()
    stagesim_configure(${target})
    list(TRANSFORM module_USES PREPEND stagesim_ OUTPUT_VARIABLE used_targets)
    target_link_libraries(${target} PUBLIC ${used_targets} PRIVATE ${module_LIBRARIES})
    target_compile_options(${target} PRIVATE $<$<OR:$<BOOL:${module_HOT}>,$<CONFIG:Release>>:${STAGESIM_OPTIMIZATION}>)
    stagesim_add_to_graph(${name} ${target} "${module_NAMESPACE}" "${module_USES}")
endfunction()
