#include "sim/verification/telling_values.hpp"

#include "sim/trials/left_out/comparisons.hpp"

#include <cmath>

namespace stagesim::sim::verification {
namespace {

void add_new(std::vector<double>& values, std::initializer_list<double> more) {
    for (const double value : more) {
        if (std::isfinite(value) && std::ranges::count(values, value) == 0) {
            values.push_back(value);
        }
    }
}

/// Each also halved, for a sum of two, and moved up by each shift that would bring it down again.
std::vector<double> constants_of(const checks::CheckedLaunch& launch) {
    constexpr std::size_t most_constants = 32;
    std::vector<double> constants;
    std::vector<double> shifts;
    for (const isa::Instruction* instruction : launch.instructions) {
        const bool shifts_right = instruction->opcode == isa::Opcode::shift_right_signed ||
                                  instruction->opcode == isa::Opcode::shift_right_unsigned;
        std::vector<double>& list = shifts_right ? shifts : constants;
        for (const isa::Value& operand : instruction->operands) {
            if (operand.is_immediate() && isa::is_integer(operand.type) && list.size() < most_constants &&
                isa::family_of(instruction->opcode) == isa::Family::arithmetic) {
                add_new(list, {static_cast<double>(isa::signed_value(operand))});
            }
        }
    }
    std::vector<double> values = constants;
    for (const double constant : constants) {
        add_new(values, {constant / 2});
        for (const double shift : shifts) {
            add_new(values, {constant * std::exp2(shift)});
        }
    }
    return values;
}

} // namespace

TellingValues telling_values(const checks::CheckedLaunch& launch, const Instance& instance) {
    TellingValues telling{.constants = constants_of(launch)};
    for (const left_out::Comparison& comparison : left_out::find_comparisons(launch)) {
        for (const double value : comparison.telling_values) {
            add_new(telling.compared, {value, value + 1, value - 1});
        }
    }
    add_new(telling.compared, {1, -1, 0});
    for (const auto& [name, value] : instance.scope.numbers) {
        add_new(telling.compared, {value, value - 1});
    }
    return telling;
}

} // namespace stagesim::sim::verification
