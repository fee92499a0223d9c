#pragma once

#include "isa/frontends/ptx/translate.hpp"

namespace stagesim::isa::ptx {

/// Translates a call of `vprintf` or `__assertfail`, which the driver provides. Returns false, and does
/// nothing, for any other function.
bool translate_system_call(Builder& builder, const std::string& function, const std::vector<Binding>& results,
                           const std::vector<Binding>& arguments);

} // namespace stagesim::isa::ptx
