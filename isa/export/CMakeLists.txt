stagesim_module(exporting USES analysis)
file(GLOB snippets CONFIGURE_DEPENDS snippets/*)
stagesim_embed(stagesim_exporting snippets . ${snippets})
