#include "isa/analysis/loops.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>

namespace stagesim::sim::lowering {
namespace {

// The multipliers are those of Granlund and Montgomery, "Division by invariant integers using
// multiplication".
struct Reciprocal {
    __uint128_t multiplier = 0;
    unsigned shift = 0;
};

/// The smallest shift for which `x * multiplier >> (width + shift)` is exact for all x of `precision` bits.
Reciprocal reciprocal_of(std::uint64_t divisor, unsigned width, unsigned precision) {
    for (unsigned shift = 0;; ++shift) {
        const __uint128_t scale = __uint128_t{1} << (width + shift);
        const __uint128_t multiplier = scale / divisor + 1;
        if (multiplier * divisor - scale <= scale >> precision) {
            return {multiplier, shift};
        }
    }
}

Value unsigned_quotient(Value dividend, std::uint64_t divisor, unsigned precision, Emitter& emitter) {
    const auto shifted = [&](Value value, unsigned count) {
        return emitter.binary(Opcode::shift_right_unsigned, value, count);
    };
    if (std::has_single_bit(divisor)) {
        return shifted(dividend, std::countr_zero(divisor));
    }
    const auto [multiplier, shift] = reciprocal_of(divisor, bits_of(dividend.type), precision);
    const Value high =
        emitter.binary(Opcode::multiply_high_unsigned, dividend, static_cast<std::int64_t>(multiplier));
    if (multiplier <= value_mask(dividend.type)) {
        return shifted(high, shift);
    }
    // The multiplier has one bit too many: add the dividend once more, without overflow.
    const Value half_of_rest = shifted(emitter.binary(Opcode::subtract, dividend, high), 1);
    return shifted(emitter.binary(Opcode::add, high, half_of_rest), shift - 1);
}

Value signed_quotient(Value dividend, std::uint64_t divisor, Emitter& emitter) {
    const unsigned width = bits_of(dividend.type);
    if (std::has_single_bit(divisor)) {
        const unsigned count = std::countr_zero(divisor);
        const Value sign = emitter.binary(Opcode::shift_right_signed, dividend, width - 1);
        const Value rounding = emitter.binary(Opcode::shift_right_unsigned, sign, width - count);
        return emitter.binary(Opcode::shift_right_signed, emitter.binary(Opcode::add, dividend, rounding),
                              count);
    }
    const auto [multiplier, shift] = reciprocal_of(divisor, width, width - 1);
    Value high =
        emitter.binary(Opcode::multiply_high_signed, dividend, static_cast<std::int64_t>(multiplier));
    if (multiplier > value_mask(dividend.type) / 2) {
        high = emitter.binary(Opcode::add, high, dividend);
    }
    return emitter.binary(Opcode::add, emitter.binary(Opcode::shift_right_signed, high, shift),
                          emitter.binary(Opcode::shift_right_unsigned, dividend, width - 1));
}

class DivisionExpander {
public:
    explicit DivisionExpander(Program& program)
        : program_(program), is_non_negative_(program.registers.size()) {
        const Loops loops(program);
        for (const SimpleLoop& loop : loops.simple) {
            const std::optional<Counter> counter = loops.counter(loop);
            if (counter && never_turns_negative(*counter)) {
                is_non_negative_[counter->current.id()] = true;
            }
        }
    }

    bool run() {
        bool has_expanded = false;
        rewrite_program(program_, [&](Instruction& instruction, Emitter& emitter) {
            if (gives_non_negative(instruction)) {
                is_non_negative_[instruction.results[0].id()] = true;
            }
            if (is_division_by_constant(instruction)) {
                emitter.assign(instruction.results[0], expanded(instruction, emitter));
                has_expanded = true;
            } else {
                emitter.append(std::move(instruction));
            }
        });
        return has_expanded;
    }

private:
    bool never_turns_negative(const Counter& counter) const {
        if (!counter.initial.is_immediate() || !counter.step.is_immediate() || counter.is_descending ||
            counter.tests_inequality || !counter.is_signed || !is_non_negative(counter.initial)) {
            return false;
        }
        const std::uint64_t largest = value_mask(counter.bound.type) / 2;
        const bool stops_at_bound = counter.step.bits == 1 && !counter.is_inclusive;
        const bool has_room =
            counter.bound.is_immediate() && counter.bound.bits <= largest - counter.step.bits;
        return counter.initial.bits <= largest - counter.step.bits && (stops_at_bound || has_room);
    }

    static bool is_division_by_constant(const Instruction& instruction) {
        return info(instruction.opcode).unit == Unit::divide && is_integer(instruction.results[0].type) &&
               instruction.operands[1].is_immediate() && signed_value(instruction.operands[1]) > 0;
    }

    bool is_non_negative(const Value& value) const {
        return value.is_register() ? is_non_negative_[value.id()]
                                   : value.is_immediate() && signed_value(value) >= 0;
    }

    // Like nvcc, this does not know the range of a work-item's index.
    bool gives_non_negative(const Instruction& instruction) const {
        const std::vector<Value>& operands = instruction.operands;
        switch (instruction.opcode) {
        case Opcode::bit_and:
            return is_non_negative(operands[0]) || is_non_negative(operands[1]);
        case Opcode::shift_right_unsigned:
            return operands[1].is_immediate() && operands[1].bits % bits_of(operands[1].type) != 0;
        case Opcode::resize_unsigned:
            return bits_of(operands[0].type) < bits_of(instruction.results[0].type);
        case Opcode::divide_signed:
            return is_non_negative(operands[0]) && is_non_negative(operands[1]);
        case Opcode::divide_unsigned:
        case Opcode::remainder_signed:
        case Opcode::shift_right_signed:
            return is_non_negative(operands[0]);
        case Opcode::remainder_unsigned:
            return is_non_negative(operands[1]);
        default:
            return false;
        }
    }

    Value expanded(const Instruction& division, Emitter& emitter) const {
        const Value dividend = division.operands[0];
        const Value divisor = division.operands[1];
        const bool has_no_sign = is_non_negative(dividend);
        const bool is_signed =
            info(division.opcode).domain == Domain::signed_integer && !has_no_sign && divisor.bits > 1;
        const bool is_remainder =
            division.opcode == Opcode::remainder_signed || division.opcode == Opcode::remainder_unsigned;
        if (is_remainder && !is_signed && is_power_of_two(divisor)) {
            return emitter.binary(Opcode::bit_and, dividend, signed_value(divisor) - 1);
        }
        const unsigned precision = bits_of(dividend.type) - (has_no_sign ? 1 : 0);
        const Value quotient = is_signed ? signed_quotient(dividend, divisor.bits, emitter)
                                         : unsigned_quotient(dividend, divisor.bits, precision, emitter);
        if (!is_remainder) {
            return quotient;
        }
        return emitter.binary(Opcode::add, dividend,
                              emitter.binary(Opcode::multiply, quotient, -signed_value(divisor)));
    }

    Program& program_;
    /// For each register, whether its sign bit is known to be clear.
    std::vector<bool> is_non_negative_;
};

} // namespace

void divide_by_constants(Program& program, const LoweringOptions& /*options*/) {
    if (DivisionExpander(program).run()) {
        simplify(program);
    }
}

} // namespace stagesim::sim::lowering
