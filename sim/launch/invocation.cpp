#include "sim/launch/invocation.hpp"

#include <algorithm>

namespace stagesim::sim::launch {

std::uint64_t array_bytes(const isa::Program& program, const Invocation& invocation, isa::ArrayId array) {
    if (program.arrays[array].storage == isa::Array::Storage::dynamic_local) {
        return invocation.launch.dynamic_local_bytes;
    }
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        const isa::Parameter& parameter = program.parameters[index];
        if (parameter.kind == isa::Parameter::Kind::local_buffer && parameter.array == array) {
            return invocation.arguments[index].local_bytes;
        }
    }
    return program.arrays[array].bytes;
}

long double group_bytes(const isa::Program& program, const Invocation& invocation, isa::Space space) {
    long double bytes = 0;
    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        bytes += program.arrays[id].space == space ? array_bytes(program, invocation, id) : 0;
    }
    return space == isa::Space::private_memory ? bytes * invocation.launch.local.count() : bytes;
}

Extent group_size(const Launch& launch, std::uint64_t group) {
    const std::array<std::uint64_t, 3> id = coordinates(group, launch.groups());
    const auto along = [&](unsigned dimension) {
        return std::min(launch.local[dimension],
                        launch.global[dimension] - id[dimension] * launch.local[dimension]);
    };
    return {along(0), along(1), along(2)};
}

std::array<std::uint64_t, 3> coordinates(std::uint64_t linear, const Extent& extent) {
    return {linear % extent.x, linear / extent.x % extent.y, linear / extent.x / extent.y};
}

} // namespace stagesim::sim::launch
