#pragma once

#include "isa/frontends/clang/language/language.hpp"

namespace stagesim::isa::language {

/// Emits a call of `printf`, with the text of each constant string put into the format.
Components translate_printf(Builder& builder, const Call& call);

} // namespace stagesim::isa::language
