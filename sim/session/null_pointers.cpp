#include "sim/session/null_pointers.hpp"

#include "isa/program/address.hpp"
#include "isa/program/program.hpp"

#include <set>

namespace stagesim::sim::session {

Kernel with_null_pointers(const Kernel& kernel, const launch::Invocation& invocation) {
    std::set<isa::ArrayId> absent;
    for (std::size_t position = 0; position < invocation.arguments.size(); ++position) {
        const isa::Parameter& parameter = kernel.program().parameters[position];
        if (parameter.kind == isa::Parameter::Kind::buffer &&
            invocation.arguments[position].memory.data() == nullptr) {
            absent.insert(parameter.array);
        }
    }
    if (absent.empty()) {
        return kernel;
    }
    isa::Program program = kernel.program();
    for (isa::Block& block : program.blocks) {
        for (isa::Instruction& instruction : block.instructions) {
            for (isa::Value& operand : instruction.operands) {
                if (operand.is_immediate() && operand.type == isa::Type::pointer &&
                    absent.contains(isa::array_of(operand.bits))) {
                    operand.bits = isa::offset_of(operand.bits);
                }
            }
        }
    }
    return Kernel(std::move(program));
}

} // namespace stagesim::sim::session
