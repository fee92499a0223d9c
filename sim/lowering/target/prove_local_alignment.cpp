#include "sim/lowering/target/passes.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

/// No access needs more than 16 bytes' alignment.
constexpr int most_zero_bits = 4;
/// ptxas joins words, and leaves bytes and halves alone.
constexpr unsigned narrowest_joined_access = 4;

int zero_bits_of(std::uint64_t number) {
    return std::min(std::countr_zero(number), most_zero_bits);
}

/// How many low bits of each value are zero. Loops start from the hope that all are.
class LowZeros {
public:
    explicit LowZeros(const Program& program) : of_register_(program.registers.size(), most_zero_bits) {
        lay_out_arrays(program);
        const std::vector<const Instruction*> instructions = flatten(program);
        for (bool has_changed = true; has_changed;) {
            has_changed = false;
            for (const Instruction* instruction : instructions) {
                const int zeros = of_result(*instruction);
                for (const Value& result : instruction->results) {
                    has_changed = has_changed || zeros < of_register_[result.id()];
                    of_register_[result.id()] = std::min(zeros, of_register_[result.id()]);
                }
            }
        }
    }

    int of(const Value& value) const {
        if (!value.is_immediate()) {
            return value.is_register() ? of_register_[value.id()] : 0;
        }
        const bool is_in_array = value.type == Type::pointer && array_of(value.bits) < of_array_.size();
        return std::min(zero_bits_of(value.bits),
                        is_in_array ? of_array_[array_of(value.bits)] : most_zero_bits);
    }

private:
    /// Declared arrays follow each other closely, so one of three floats misaligns the next.
    void lay_out_arrays(const Program& program) {
        std::uint64_t end = 0;
        for (const Array& array : program.arrays) {
            std::uint64_t start = 0;
            if (array.space == Space::local && array.storage == Array::Storage::declared) {
                const std::uint64_t alignment = std::max(array.alignment, 1U);
                start = (end + alignment - 1) / alignment * alignment;
                end = start + array.bytes;
            }
            of_array_.push_back(zero_bits_of(start));
        }
    }

    int of_result(const Instruction& instruction) const {
        const auto operand = [&](unsigned position) {
            return of(instruction.operands[position]);
        };
        switch (instruction.opcode) {
        case Opcode::move:
        case Opcode::resize_signed:
        case Opcode::resize_unsigned:
        case Opcode::shift_left:
            return operand(0);
        case Opcode::add:
        case Opcode::subtract:
        case Opcode::bit_or:
        case Opcode::bit_xor:
            return std::min(operand(0), operand(1));
        case Opcode::bit_and:
            return std::max(operand(0), operand(1));
        case Opcode::multiply:
            return operand(0) + operand(1);
        case Opcode::select:
            return std::min(operand(1), operand(2));
        case Opcode::element_address:
            return std::min(operand(0), operand(1) + operand(2));
        default:
            return 0;
        }
    }

    std::vector<int> of_register_;
    std::vector<int> of_array_;
};

} // namespace

void prove_local_alignment(Program& program, const LoweringOptions& /*options*/) {
    const LowZeros zeros(program);
    for (Block& block : program.blocks) {
        for (Instruction& instruction : block.instructions) {
            Attributes& attributes = instruction.attributes;
            const bool has_known_layout =
                attributes.space == Space::local || attributes.space == Space::private_memory;
            if (is_access(instruction) && has_known_layout &&
                access_bytes(instruction) >= narrowest_joined_access) {
                const int proven =
                    std::min(zeros.of(instruction.operands[0]), zero_bits_of(attributes.offset));
                attributes.alignment = std::max(attributes.alignment, 1U << proven);
            }
        }
    }
}

} // namespace stagesim::sim::lowering
