#include "sim/trials/left_out/comparisons.hpp"

#include "isa/program/evaluate.hpp"

#include <algorithm>

namespace stagesim::sim::left_out {
namespace {

using isa::Opcode;

/// How many moves and conversions may lie between a value and its test. This also ends the search in a loop.
constexpr unsigned most_copies = 4;

bool only_copies(const isa::Instruction& instruction) {
    return isa::family_of(instruction.opcode) == isa::Family::conversion && instruction.operands.size() == 1;
}

class Definitions {
public:
    explicit Definitions(const checks::CheckedLaunch& launch)
        : arguments_(launch.invocation.arguments), by_register_(launch.program.registers.size()) {
        for (const isa::Instruction* instruction : launch.instructions) {
            for (const isa::Value& result : instruction->results) {
                by_register_[result.id()].push_back(instruction);
            }
        }
    }

    bool is_loaded(const isa::Value& value, unsigned copies = 0) const {
        if (!value.is_register() || copies > most_copies) {
            return false;
        }
        return std::ranges::any_of(by_register_[value.id()], [&](const isa::Instruction* definition) {
            return isa::is_access(*definition) ||
                   (only_copies(*definition) && is_loaded(definition->operands[0], copies + 1));
        });
    }

    std::optional<double> number(const isa::Value& value, unsigned copies = 0) const {
        if (!value.is_register()) {
            const std::uint64_t bits = value.is_immediate() ? value.bits : arguments_[value.bits].bits;
            return isa::is_float(value.type) ? isa::float_value(value.type, bits)
                                             : static_cast<double>(isa::sign_extend(bits, value.type));
        }
        const std::vector<const isa::Instruction*>& definitions = by_register_[value.id()];
        if (definitions.size() != 1 || !only_copies(*definitions.front()) || copies > most_copies) {
            return std::nullopt;
        }
        return number(definitions.front()->operands[0], copies + 1);
    }

private:
    const std::vector<launch::Binding>& arguments_;
    std::vector<std::vector<const isa::Instruction*>> by_register_;
};

/// A test of order also needs the neighbour that has the other outcome.
std::vector<double> telling_values(Opcode test, bool is_number_first, double number) {
    if (!isa::has_trait(test, isa::Trait::tests_order)) {
        return {number};
    }
    const bool is_strict = test == Opcode::less_signed || test == Opcode::less_unsigned;
    return {number, is_strict == is_number_first ? number + 1 : number - 1};
}

} // namespace

std::vector<Comparison> find_comparisons(const checks::CheckedLaunch& launch) {
    const Definitions definitions(launch);
    std::vector<Comparison> comparisons;
    for (const isa::Instruction* test : launch.instructions) {
        const std::vector<isa::Value>& operands = test->operands;
        if (isa::family_of(test->opcode) != isa::Family::arithmetic || operands.size() != 2 ||
            test->results.front().type != isa::Type::predicate || operands[0].type == isa::Type::pointer) {
            continue;
        }
        for (const unsigned side : {0U, 1U}) {
            const std::optional<double> number = definitions.number(operands[side]);
            if (number && definitions.is_loaded(operands[1 - side])) {
                comparisons.push_back({operands[1 - side], telling_values(test->opcode, side == 0, *number)});
            }
        }
    }
    return comparisons;
}

} // namespace stagesim::sim::left_out
