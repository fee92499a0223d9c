stagesim_module(exporting USES passes)
file(GLOB snippets CONFIGURE_DEPENDS snippets/*)
stagesim_embed(stagesim_exporting snippets . ${snippets})
