#pragma once

#include "isa/frontends/clang/language/language.hpp"

namespace stagesim::isa::language {

/// The calls that mean the same in every language: LLVM's own intrinsics, `printf`, `wait_ack` and failed
/// assertions. Gives nothing for any other call.
std::optional<Components> translate_common_call(Builder& builder, const Call& call);

/// Whether the function reads its string literals at compile time, so that they need no place in memory.
bool takes_strings_as_text(std::string_view name);

} // namespace stagesim::isa::language
