#pragma once

#include "isa/frontends/dsl/recording.hpp"

namespace stagesim::dsl::detail {

/// Fails unless this is the innermost open block.
void expect_innermost(Recording& recording, unsigned block);

} // namespace stagesim::dsl::detail
