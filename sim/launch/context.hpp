#pragma once

#include "sim/memory/device_memory.hpp"

#include <stagesim/settings.hpp>

#include <set>

namespace stagesim::sim::launch {

/// What outlives a launch: the device's memory, and within it the variables of the modules that have run.
class Context {
public:
    memory::DeviceMemory memory;
    /// The addresses of the variables to which the host has given a value.
    std::set<std::uint64_t> set_variables;

    /// The addresses of the global and constant arrays that the program declares. An array is allocated and
    /// initialised when the first kernel of its file uses it.
    std::map<isa::ArrayId, std::uint64_t> bind_variables(const isa::Program& program, const Limits& limits);

    /// Whether a module's variable starts at this address.
    bool is_variable(std::uint64_t address) const;

    /// Like DeviceMemory::allocate, but throws an Error if all allocations together would pass their limit.
    std::uint64_t allocate(std::uint64_t bytes, isa::Array label, const Limits& limits);

private:
    /// The file's path and a hash of its text; the build; the symbol; the space, the size and a hash of the
    /// initial value.
    using VariableKey = std::tuple<std::string, std::size_t, std::uint64_t, std::string, isa::Space,
                                   std::uint64_t, std::size_t>;

    std::map<VariableKey, std::uint64_t> variables_;
};

/// Throws the Error for a buffer that would take the total size past Limits::buffer_bytes.
[[noreturn]] void refuse_buffer_size(std::string_view name, std::uint64_t bytes, const Limits& limits);

} // namespace stagesim::sim::launch
