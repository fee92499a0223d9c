#pragma once

#include "sim/inputs/launch_file.hpp"
#include "sim/launch/invocation.hpp"

#include <stagesim/arguments.hpp>
#include <stagesim/settings.hpp>

#include <cstdlib>
#include <memory>

namespace stagesim::sim::inputs {

/// An invocation, together with the memory that was made for its arguments.
class Inputs {
public:
    /// Each parameter takes its value from the first of these that has one: the arguments, the launch file,
    /// the kernel's own default, a default buffer. Throws an Error for a missing number or an unknown name.
    Inputs(const isa::Program& program, const Launch& launch, const Arguments& arguments,
           const Limits& limits, const LaunchFile* launch_file = nullptr);

    /// A copy of an invocation's buffers as they are now.
    explicit Inputs(const launch::Invocation& original);

    const launch::Invocation& invocation() const { return invocation_; }
    /// What was assumed, for the report.
    const std::vector<std::string>& notes() const { return notes_; }

private:
    struct Free {
        void operator()(std::byte* memory) const { std::free(memory); }
    };

    std::span<std::byte> allocate_zeros(std::uint64_t bytes);

    launch::Invocation invocation_;
    std::vector<std::unique_ptr<std::byte, Free>> allocations_;
    std::vector<std::string> notes_;
};

/// A parameter's position. Throws an Error that lists the parameters if none has this name.
std::size_t parameter_position(const isa::Program& program, std::string_view name);

} // namespace stagesim::sim::inputs
