#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/issue/block_issue.hpp"

namespace stagesim::sim::lowering {
namespace {

constexpr unsigned byte_bits = 8;
constexpr unsigned word_bits = 32;

class FreeInstructions {
public:
    explicit FreeInstructions(const BlockIssue& block) : block_(block), definitions_(block.definitions) {}

    Issue issue_of(const Instruction& instruction) const {
        if (instruction.opcode == Opcode::marker && instruction.attributes.marker == Marker::clause) {
            return Issue::clause;
        }
        const bool is_left_to_texture_unit =
            block_.program.locations[instruction.location].is_in_texture_unit &&
            instruction.opcode != Opcode::exit;
        if (is_left_to_texture_unit || is_free(instruction)) {
            return Issue::folded;
        }
        if (instruction.attributes.is_paired && info(instruction.opcode).unit != Unit::routine) {
            return Issue::bundled;
        }
        return needs_one_word(instruction) ? Issue::narrowed : Issue::alone;
    }

private:
    bool is_free(const Instruction& instruction) const {
        const std::vector<Value>& operands = instruction.operands;
        switch (instruction.opcode) {
        case Opcode::move:
            // Most register moves are artefacts of our scheduler's order, and are free. A move that carries a
            // loaded value to the next pass of a loop is real, and waits for the load.
            return operands[0].is_register() && definitions_.writer(operands[0], Opcode::load) == nullptr;
        case Opcode::bitcast:
        case Opcode::to_pointer:
        case Opcode::float_negate:
        case Opcode::float_absolute:
        case Opcode::local_size:
        case Opcode::enqueued_local_size:
        case Opcode::global_offset:
        case Opcode::image_property:
        case Opcode::group_count:
        case Opcode::wavefront_size:
        case Opcode::cluster_size:
        case Opcode::matrix_spread:
        case Opcode::matrix_gather:
            return true;
        case Opcode::resize_unsigned:
            return bits_of(operands[0].type) >= word_bits || is_loaded_alone(operands[0]) ||
                   is_read_only_by(instruction, Opcode::permute_bytes);
        case Opcode::resize_signed:
            return bits_of(operands[0].type) < word_bits
                       ? is_loaded_alone(operands[0])
                       : block_.is_read_only_by(
                             instruction.results[0],
                             [&](const Instruction& reader) { return is_wide_product(reader); });
        case Opcode::shift_right_signed:
        case Opcode::shift_right_unsigned:
            return selects_part(instruction);
        case Opcode::shift_left:
            return operands[1] == Value::i64(word_bits);
        case Opcode::permute_bytes:
            return is_upper_half(operands[1]);
        case Opcode::bit_or:
            return joins_words(operands[0], operands[1]) || joins_words(operands[1], operands[0]);
        case Opcode::bit_and:
            return operands[1] == Value::i64(static_cast<std::int64_t>(value_mask(Type::i32)));
        case Opcode::bit_xor:
            return operands[1] == Value::predicate(true);
        case Opcode::select:
            return size_of(operands[1].type) < sizeof(std::uint64_t) &&
                   (is_guarded_write(operands[1]) || is_guarded_write(operands[2]));
        case Opcode::element_address:
            return operands[1].is_immediate() && is_read_only_by(instruction, Opcode::copy_async) &&
                   operands[0] != instruction.results[0];
        case Opcode::jump:
            return block_.program.blocks[block_.block].successors[0] == block_.block + 1;
        default:
            return is_constant_operand(instruction);
        }
    }

    bool is_read_only_by(const Instruction& instruction, Opcode opcode) const {
        return block_.is_read_only_by(instruction.results[0],
                                      [&](const Instruction& reader) { return reader.opcode == opcode; });
    }

    /// A load of one byte or one half extends it. The parts of a vector have to be cut out of their word.
    bool is_loaded_alone(const Value& value) const {
        const Instruction* load = definitions_.writer(value, Opcode::load);
        return load != nullptr && load->results.size() == 1;
    }

    /// A select is free where the instruction that makes one of its values can write under a guard instead.
    bool is_guarded_write(const Value& value) const {
        return block_.options.guards_memory && block_.position_of_private_writer(value);
    }

    /// An instruction can name a byte or a half of a register, and a 64-bit value is two registers anyway.
    bool selects_part(const Instruction& shift) const {
        const Value& count = shift.operands[1];
        if (count == Value::i64(word_bits)) {
            return true;
        }
        return count.type == Type::i32 && count.is_immediate() && count.bits % byte_bits == 0 &&
               block_.is_read_only_by(shift.results[0], [&](const Instruction& reader) {
                   return reader.opcode == Opcode::resize_unsigned &&
                          count.bits % bits_of(reader.results[0].type) == 0;
               });
    }

    /// Whether one instruction has put the value beside its lower half already.
    bool is_upper_half(const Value& value) const {
        const Instruction* writer = definitions_.writer(value);
        while (writer != nullptr &&
               (writer->opcode == Opcode::bitcast || writer->opcode == Opcode::resize_unsigned)) {
            writer = definitions_.writer(writer->operands[0]);
        }
        return writer != nullptr && writer->attributes.is_paired;
    }

    /// Whether the upper word of a 64-bit value is only zeros, or only the sign of the lower word.
    bool is_one_word(const Value& value) const {
        if (value.is_immediate()) {
            return value.bits <= value_mask(Type::i32);
        }
        const Instruction* writer = definitions_.writer(value);
        if (writer == nullptr) {
            return false;
        }
        if (writer->opcode == Opcode::resize_signed || writer->opcode == Opcode::resize_unsigned) {
            return bits_of(writer->operands[0].type) <= word_bits;
        }
        const bool has_constant = writer->operands.size() == 2 && writer->operands[1].is_immediate();
        return has_constant &&
               ((writer->opcode == Opcode::shift_right_unsigned && writer->operands[1].bits >= word_bits) ||
                (writer->opcode == Opcode::bit_and && is_one_word(writer->operands[1])));
    }

    bool joins_words(const Value& upper, const Value& lower) const {
        const Instruction* shift = definitions_.writer(upper, Opcode::shift_left);
        return shift != nullptr && shift->operands[1] == Value::i64(word_bits) && is_one_word(lower);
    }

    bool is_wide_product(const Instruction& instruction) const {
        return (instruction.opcode == Opcode::multiply || instruction.opcode == Opcode::multiply_add) &&
               instruction.results[0].type == Type::i64 && is_one_word(instruction.operands[0]) &&
               is_one_word(instruction.operands[1]);
    }

    bool needs_one_word(const Instruction& instruction) const {
        const Opcode opcode = instruction.opcode;
        if (family_of(opcode) != Family::arithmetic || instruction.results[0].type != Type::i64) {
            return false;
        }
        const bool shifts = opcode == Opcode::shift_left || opcode == Opcode::shift_right_unsigned ||
                            opcode == Opcode::shift_right_signed;
        const bool keeps_lower_word =
            block_.is_read_only_by(instruction.results[0], [](const Instruction& reader) {
                return reader.opcode == Opcode::resize_unsigned;
            });
        const bool has_constant = instruction.operands.back().is_immediate();
        return is_wide_product(instruction) ||
               (shifts &&
                (keeps_lower_word || (has_constant && instruction.operands[1].bits >= word_bits))) ||
               (has_trait(opcode, Trait::bitwise) && is_one_word(instruction.operands[1]) && has_constant);
    }

    const BlockIssue& block_;
    const Definitions& definitions_;
};

} // namespace

void find_free_instructions(BlockIssue& block) {
    const FreeInstructions finder(block);
    std::ranges::transform(block.code, block.issue.begin(),
                           [&](const Instruction& instruction) { return finder.issue_of(instruction); });
}

} // namespace stagesim::sim::lowering
