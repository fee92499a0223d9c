# Stands in for the importer in a build without LLVM.
stagesim_module(importer USES ptx)
