#include "sim/lowering/lower.hpp"

namespace stagesim::sim {

Lowered lower(const isa::Program& program, const LoweringOptions& /*options*/) {
    return {program, std::vector<Issue>(isa::flatten(program).size(), Issue::alone), 0};
}

std::vector<std::string_view> lowering_passes() {
    return {};
}

} // namespace stagesim::sim
