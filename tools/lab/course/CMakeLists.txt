find_package(tomlplusplus REQUIRED)
stagesim_module(course USES inputs console LIBRARIES tomlplusplus::tomlplusplus)
stagesim_embed(stagesim_course lab_template .
    template/README.md template/hints.md template/rubric.toml template/starter.cpp template/solution.cpp
    template/unguarded.cpp)
