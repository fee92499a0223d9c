#pragma once

#include "sim/inputs/launch_file.hpp"
#include "sim/launch/context.hpp"
#include "sim/launch/invocation.hpp"

#include <stagesim/arguments.hpp>

#include <memory>

namespace stagesim::sim::inputs {

/// An invocation, together with the allocations that were made for its arguments. Those are freed with it.
class Inputs {
public:
    /// Each parameter takes its value from the first of these that has one: the arguments, the launch file,
    /// the kernel's own default, a default buffer. Throws an Error for a missing number or an unknown name.
    /// Without a context, it makes one of its own.
    Inputs(const isa::Program& program, const Launch& launch, const Arguments& arguments,
           const Limits& limits, const LaunchFile* launch_file = nullptr,
           std::shared_ptr<launch::Context> context = nullptr);

    const launch::Invocation& invocation() const { return invocation_; }
    /// What was assumed, for the report.
    const std::vector<std::string>& notes() const { return notes_; }

    /// The parameters that took arguments. A struct that was given member by member appears as its members.
    const std::vector<isa::Parameter>& slots() const { return slots_; }
    /// The memory of a slot, as it is now; empty for a number or a null pointer.
    std::span<std::byte> bytes(std::size_t slot) const { return bytes_[slot]; }

private:
    struct Free {
        std::shared_ptr<launch::Context> context;
        void operator()(memory::Allocation* allocation) const { context->memory.free(allocation->address()); }
    };

    std::uint64_t own(std::uint64_t address);
    std::vector<launch::Binding> bind_slots(const std::vector<Recipe>& recipes, const Limits& limits);
    void borrow_caller_memory(const std::vector<Recipe>& recipes, std::vector<launch::Binding>& bindings);
    launch::Binding assemble_struct(const isa::Parameter& parameter, std::size_t first_slot,
                                    const std::vector<launch::Binding>& bindings);

    std::shared_ptr<launch::Context> context_;
    std::vector<std::unique_ptr<memory::Allocation, Free>> allocations_;
    std::vector<isa::Parameter> slots_;
    std::vector<std::span<std::byte>> bytes_;
    launch::Invocation invocation_;
    std::vector<std::string> notes_;
};

/// The parameters, with each struct that holds pointers replaced by its members unless it is among the
/// arguments.
std::vector<isa::Parameter> argument_slots(const isa::Program& program, const Arguments& arguments = {});

/// A slot's position. Throws an Error that lists the slots if none has this name.
std::size_t slot_position(const isa::Program& program, std::span<const isa::Parameter> slots,
                          std::string_view name);

} // namespace stagesim::sim::inputs
