#pragma once

#include <string>

namespace stagesim::isa::translation {

struct FunctionName {
    /// With namespaces and template arguments.
    std::string full_name;
    std::string base_name;
    std::string parameters;
};

/// A symbol that is not mangled is returned as the name.
FunctionName demangle_function(const std::string& symbol);

} // namespace stagesim::isa::translation
