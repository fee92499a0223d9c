#pragma once

#include "sim/launch/context.hpp"
#include "sim/launch/invocation.hpp"

namespace stagesim::test_support {

/// A launch on a device of its own, whose buffers are the test's memory.
class HandLaunch {
public:
    /// `buffers` has an entry for each parameter. Every scalar parameter gets the value `scalar`.
    HandLaunch(const isa::Program& program, const Launch& launch,
               const std::vector<std::span<std::byte>>& buffers = {}, std::uint64_t scalar = 0)
        : invocation{launch, &context_.memory, {}, context_.bind_variables(program, {})} {
        for (const std::span<std::byte> buffer : buffers) {
            invocation.arguments.push_back({scalar, buffer.empty() ? 0 : context_.memory.borrow(buffer, {})});
        }
    }

private:
    sim::launch::Context context_;

public:
    sim::launch::Invocation invocation;
};

} // namespace stagesim::test_support
