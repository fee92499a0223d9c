stagesim_module(export USES program)
file(GLOB snippets CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/snippets/*")
stagesim_embed(stagesim_export snippets ${snippets})
