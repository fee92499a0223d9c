#include "sim/launch/invocation.hpp"

namespace stagesim::sim::launch {

std::uint64_t array_bytes(const isa::Program& program, const Invocation& invocation, isa::ArrayId array) {
    if (program.arrays[array].storage == isa::Array::Storage::dynamic_local) {
        return invocation.launch.dynamic_local_bytes;
    }
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        const isa::Parameter& parameter = program.parameters[index];
        if (parameter.kind == isa::Parameter::Kind::scalar || parameter.array != array) {
            continue;
        }
        const Binding& argument = invocation.arguments[index];
        return parameter.kind == isa::Parameter::Kind::local_buffer ? argument.local_bytes
                                                                    : argument.memory.size();
    }
    return program.arrays[array].bytes;
}

} // namespace stagesim::sim::launch
