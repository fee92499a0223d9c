# CPack runs this between installing and packing. A Debian package depends on other packages; an archive must
# hold their files itself.
if(NOT CPACK_GENERATOR STREQUAL "DEB")
    execute_process(COMMAND "${CPACK_STAGESIM_COMMAND}" worker bundle "${CPACK_TEMPORARY_DIRECTORY}"
        COMMAND_ERROR_IS_FATAL ANY)
endif()
