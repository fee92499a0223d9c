#include "isa/program/instruction.hpp"

namespace stagesim::isa {

std::string_view name_of(Operation operation) {
    static constexpr std::array names{"add",   "sub",  "mul", "min.s", "min.u",    "max.s",
                                      "max.u", "and",  "or",  "xor",   "fadd",     "fmul",
                                      "fmin",  "fmax", "inc", "dec",   "exchange", "compare_exchange",
                                      "load",  "store"};
    static_assert(names.size() == static_cast<unsigned>(Operation::store) + 1);
    return names[static_cast<unsigned>(operation)];
}

Type component_type(const Instruction& access) {
    return access.results.empty() ? access.operands.back().type : access.results.front().type;
}

unsigned component_count(const Instruction& access) {
    if (access.opcode == Opcode::load) {
        return access.results.size();
    }
    return access.opcode == Opcode::store ? access.operands.size() - 1 : 1;
}

} // namespace stagesim::isa
