#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

namespace stagesim::sim::lowering {
namespace {

constexpr unsigned half_bits = 16;
/// The selector of `permute_bytes` that joins the low halves of two words.
constexpr std::int64_t low_halves = 0x5410;

/// A value that is shifted by a count. Constant left shifts are multiplications at this stage.
struct Shift {
    Value value;
    Value count;
};

class IdiomFinder {
public:
    explicit IdiomFinder(const Program& program) : definitions_(program) {}

    /// One instruction for an `or`, a `xor` or an addition of two parts that share no bit, if there is one.
    std::optional<Instruction> replacement(const Instruction& joining) const {
        const Opcode opcode = joining.opcode;
        if ((opcode != Opcode::bit_or && opcode != Opcode::bit_xor && opcode != Opcode::add) ||
            bits_of(joining.results[0].type) < bits_of(Type::i32)) {
            return std::nullopt;
        }
        for (unsigned side = 0; side < 2; ++side) {
            const std::optional<Shift> upper = left_shift(joining.operands[side]);
            const Value& lower = joining.operands[1 - side];
            std::optional<Instruction> found = upper ? joined_halves(*upper, lower) : std::nullopt;
            if (upper && !found) {
                found = rotation(*upper, lower, opcode == Opcode::bit_or);
            }
            if (found) {
                found->results = joining.results;
                found->location = joining.location;
                return found;
            }
        }
        return std::nullopt;
    }

private:
    std::optional<Shift> left_shift(const Value& value) const {
        if (const Instruction* shift = definitions_.writer(value, Opcode::shift_left)) {
            return Shift{shift->operands[0], shift->operands[1]};
        }
        const Instruction* product = definitions_.writer(value, Opcode::multiply);
        if (product == nullptr || !is_power_of_two(product->operands[1])) {
            return std::nullopt;
        }
        return Shift{product->operands[0],
                     Value::immediate(value.type, std::countr_zero(product->operands[1].bits))};
    }

    /// The value without the conversions and masks that leave a shift's count as it is.
    Value bare_count(Value count, unsigned width) const {
        while (const Instruction* writer = definitions_.writer(count)) {
            const bool resizes =
                (writer->opcode == Opcode::resize_signed || writer->opcode == Opcode::resize_unsigned) &&
                writer->operands[0].type != Type::predicate;
            if (!resizes &&
                !(writer->opcode == Opcode::bit_and && is_constant(writer->operands[1], width - 1))) {
                break;
            }
            count = writer->operands[0];
        }
        return count;
    }

    bool is_width_minus(const Value& count, const Value& other, unsigned width) const {
        const Instruction* difference = definitions_.writer(bare_count(count, width), Opcode::subtract);
        return difference != nullptr && difference->operands[0].is_immediate() &&
               difference->operands[0].bits % width == 0 &&
               bare_count(difference->operands[1], width) == bare_count(other, width);
    }

    std::optional<Instruction> rotation(const Shift& upper, const Value& lower, bool is_or) const {
        const Instruction* right = definitions_.writer(lower, Opcode::shift_right_unsigned);
        if (right == nullptr) {
            return std::nullopt;
        }
        const unsigned width = bits_of(lower.type);
        const Value& count = right->operands[1];
        const bool are_constants_complementary = count.is_immediate() && upper.count.is_immediate() &&
                                                 count.bits % width + upper.count.bits % width == width;
        // With a count of zero the two parts overlap, which only an `or` of equal values forgives.
        const bool are_variables_complementary =
            is_or && (is_width_minus(count, upper.count, width) || is_width_minus(upper.count, count, width));
        if (right->operands[0] == upper.value &&
            (are_constants_complementary || are_variables_complementary)) {
            return Instruction{Opcode::rotate_left, {}, {upper.value, upper.count}};
        }
        if (is_or && are_constants_complementary && lower.type == Type::i32) {
            return Instruction{Opcode::funnel_shift_left, {}, {right->operands[0], upper.value, upper.count}};
        }
        return std::nullopt;
    }

    /// The 16-bit value that this word extends with zeros.
    std::optional<Value> half_in(const Value& word) const {
        const Instruction* extension = definitions_.writer(word, Opcode::resize_unsigned);
        const bool is_half = extension != nullptr && extension->operands[0].type == Type::i16;
        return is_half ? std::optional(extension->operands[0]) : std::nullopt;
    }

    /// The word of which these are the two halves, in their order.
    std::optional<Value> word_of(const Value& lower, const Value& upper) const {
        const Instruction* low_cut = definitions_.writer(lower, Opcode::resize_unsigned);
        const Instruction* high_cut = definitions_.writer(upper, Opcode::resize_unsigned);
        const Instruction* shift =
            high_cut == nullptr ? nullptr
                                : definitions_.writer(high_cut->operands[0], Opcode::shift_right_unsigned);
        const bool is_one_word = low_cut != nullptr && shift != nullptr &&
                                 shift->operands[0] == low_cut->operands[0] &&
                                 shift->operands[1] == Value::i32(half_bits);
        return is_one_word ? std::optional(low_cut->operands[0]) : std::nullopt;
    }

    std::optional<Instruction> joined_halves(const Shift& upper, const Value& lower) const {
        const std::optional<Value> low_half = half_in(lower);
        const std::optional<Value> high_half = half_in(upper.value);
        if (upper.count != Value::i32(half_bits) || !low_half || !high_half) {
            return std::nullopt;
        }
        if (const std::optional<Value> word = word_of(*low_half, *high_half)) {
            return Instruction{Opcode::bitcast, {}, {*word}};
        }
        return Instruction{Opcode::permute_bytes, {}, {lower, upper.value, Value::i32(low_halves)}};
    }

    const Definitions definitions_;
};

} // namespace

void recognize_idioms(Program& program, const LoweringOptions& /*options*/) {
    const IdiomFinder finder(program);
    bool has_changed = false;
    for (Block& block : program.blocks) {
        for (Instruction& instruction : block.instructions) {
            if (std::optional<Instruction> replacement = finder.replacement(instruction)) {
                instruction = std::move(*replacement);
                has_changed = true;
            }
        }
    }
    if (has_changed) {
        simplify(program);
    }
}

} // namespace stagesim::sim::lowering
