#pragma once

#include "isa/frontends/clang/language/language.hpp"

// Translates the three kinds of call that stand for instructions in compiled CUDA.
namespace stagesim::isa::cuda {

/// The function without a body on which stagesim's headers build CUDA's library. See headers/stagesim/base.h.
inline constexpr std::string_view instruction_function = "__instruction";

language::Components translate_instruction(Builder& builder, const language::Call& call);

/// Clang's own built-in functions, such as `__syncthreads`. Gives nothing for an unknown one.
std::optional<language::Components> translate_intrinsic(Builder& builder, const language::Call& call);

language::Components translate_inline_ptx(Builder& builder, const language::Assembly& assembly);

} // namespace stagesim::isa::cuda
