#pragma once

#include "isa/program/builder.hpp"

#include <map>
#include <string>
#include <string_view>

namespace stagesim::isa::ptx {

struct Binding {
    Value value;
    bool is_writable = true;
    /// The name is that of a kernel's parameter, and `value` is what `ld.param` reads there.
    bool is_parameter = false;
};

/// The names that the text may use without declaring them, such as "%0".
using Bindings = std::map<std::string, Binding>;

/// Appends the instructions that a piece of PTX stands for. It may add blocks, and leaves the builder in an
/// open one. Throws an Error that names whatever is malformed or not supported.
void translate(Builder& builder, std::string_view text, const Bindings& bindings);

} // namespace stagesim::isa::ptx
