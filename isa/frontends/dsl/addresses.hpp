#pragma once

#include "isa/frontends/dsl/operation.hpp"

namespace stagesim::dsl::detail {

isa::Value element_address(Operation& operation, isa::Value base, const Input& index, std::int64_t stride);

/// The bounds that a pointer keeps when it is moved. It may leave its row, but not a member array.
std::vector<isa::Bound> bounds_after_arithmetic(Operation& operation, const Input& pointer);

} // namespace stagesim::dsl::detail
