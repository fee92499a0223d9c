#include "sim/launch/context.hpp"

#include "isa/program/setting_names.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <cstring>

namespace stagesim::sim::launch {
namespace {

bool declares_variable(const isa::Array& array) {
    return isa::is_in_device_memory(array) && array.storage == isa::Array::Storage::declared;
}

/// The hash leaves out addresses, since each kernel numbers the arrays in its own way.
std::size_t hash_of_initial_value(const isa::Array& array) {
    std::string bytes(reinterpret_cast<const char*>(array.initial.data()), array.initial.size());
    for (const std::uint64_t offset : array.relocations) {
        std::fill_n(&bytes[offset], sizeof(std::uint64_t), 0);
    }
    return std::hash<std::string>()(bytes);
}

void initialize(std::span<std::byte> bytes, const isa::Array& array,
                const std::map<isa::ArrayId, std::uint64_t>& addresses) {
    std::ranges::copy(array.initial, bytes.begin());
    for (const std::uint64_t offset : array.relocations) {
        std::uint64_t pointer = 0;
        std::memcpy(&pointer, &bytes[offset], sizeof pointer);
        if (const auto target = addresses.find(isa::array_of(pointer)); target != addresses.end()) {
            pointer = target->second + isa::offset_of(pointer);
        }
        std::memcpy(&bytes[offset], &pointer, sizeof pointer);
    }
}

} // namespace

void refuse_buffer_size(std::string_view name, std::uint64_t bytes, const Limits& limits) {
    throw Error(
        fmt::format("with the {} bytes of {}, the buffers pass the limit of {} bytes: raise it with {}",
                    bytes, name, limits.buffer_bytes, name_of(isa::Setting::buffer_limit)));
}

bool Context::is_variable(std::uint64_t address) const {
    return std::ranges::any_of(variables_, [&](const auto& variable) { return variable.second == address; });
}

std::uint64_t Context::allocate(std::uint64_t bytes, isa::Array label, const Limits& limits) {
    if (bytes > limits.buffer_bytes - std::min(memory.allocated_bytes(), limits.buffer_bytes)) {
        refuse_buffer_size(label.name, bytes, limits);
    }
    return memory.allocate(bytes, std::move(label));
}

std::map<isa::ArrayId, std::uint64_t> Context::bind_variables(const isa::Program& program,
                                                              const Limits& limits) {
    std::map<isa::ArrayId, std::uint64_t> addresses;
    if (std::ranges::none_of(program.arrays, declares_variable)) {
        return addresses;
    }
    const isa::SourceFile no_file;
    const isa::SourceFile& file = program.files.empty() ? no_file : program.files.front();
    const std::size_t file_hash = std::hash<std::string>()(file.text);

    std::map<std::string, unsigned> namesakes;
    std::map<isa::ArrayId, VariableKey> added;
    try {
        for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
            const isa::Array& array = program.arrays[id];
            if (!declares_variable(array)) {
                continue;
            }
            // Two arrays that one kernel declares under the same name must stay separate.
            const std::string& name = array.symbol.empty() ? array.name : array.symbol;
            const std::string symbol = fmt::format("{}#{}", name, namesakes[name]++);
            const VariableKey key{file.path,
                                  file_hash,
                                  program.build,
                                  symbol,
                                  array.space,
                                  array.bytes,
                                  hash_of_initial_value(array)};
            if (const auto known = variables_.find(key); known != variables_.end()) {
                addresses[id] = known->second;
                continue;
            }
            addresses[id] = allocate(
                array.bytes,
                {.name = array.name, .space = array.space, .element = array.element, .shape = array.shape},
                limits);
            added[id] = key;
        }
    } catch (const Error&) {
        for (const auto& [id, key] : added) {
            memory.free(addresses[id]);
        }
        throw;
    }
    for (const auto& [id, key] : added) {
        initialize(memory.bytes_from(addresses[id]), program.arrays[id], addresses);
        variables_[key] = addresses[id];
    }
    return addresses;
}

} // namespace stagesim::sim::launch
