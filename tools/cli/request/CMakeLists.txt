find_library(XXHASH_LIBRARY xxhash REQUIRED)
stagesim_module(request USES flags session importer dsl_files LIBRARIES "${XXHASH_LIBRARY}")
