#include "isa/analysis/definitions.hpp"
#include "sim/timing/lowering/analysis/aliasing.hpp"
#include "sim/timing/lowering/analysis/low_zeros.hpp"
#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <cstdlib>

// Like a C compiler, this pass assumes that the parts of an index do not overflow where the whole stays in
// bounds. Only addresses use the rearranged sums; every other reader keeps the original.
namespace stagesim::sim::lowering {
namespace {

constexpr std::int64_t largest_folded_constant = 1 << 28;
constexpr std::int64_t most_folded_rows = 256;

/// A value as `base + constant + rows * pitch`. For example, `(y + 1) * width` has one row of pitch `width`.
struct Sum {
    Value base;
    std::int64_t constant = 0;
    std::int64_t rows = 0;
    Value pitch;
    /// How many low bits of the base are known to be zero.
    int zero_bits = 0;

    /// False if the base is the value itself. It stays true if the parts cancel, since the base is still
    /// simpler.
    bool is_split = false;
};

bool is_foldable(std::int64_t constant) {
    return constant >= -largest_folded_constant && constant <= largest_folded_constant;
}

/// The empty sum, which is the left side for combining a single term.
constexpr Sum nothing{.zero_bits = LowZeros::most};

/// The parts of `left + factor * right`, without the base.
std::optional<Sum> combined_parts(const Sum& left, const Sum& right, std::int64_t factor) {
    if (!is_foldable(factor) || (left.rows != 0 && right.rows != 0 && left.pitch != right.pitch)) {
        return std::nullopt;
    }
    const Sum sum{{},
                  left.constant + factor * right.constant,
                  left.rows + factor * right.rows,
                  left.rows != 0 ? left.pitch : right.pitch,
                  std::min(left.zero_bits, right.zero_bits + LowZeros::of_number(factor)),
                  true};
    const bool is_useful =
        (left.is_split || right.is_split) && is_foldable(sum.constant) && is_foldable(sum.rows);
    return is_useful ? std::optional(sum) : std::nullopt;
}

/// Computes each sum's base beside the sum itself. `simplify` removes whichever goes unused.
class AddressFolder {
public:
    explicit AddressFolder(Program& program)
        : program_(program), zeros_(program), sums_(program.registers.size()) {}

    void run() {
        rewrite_program(program_, [&](Instruction& instruction, Emitter& emitter) {
            if (is_access(instruction)) {
                const Sum address = sum_of(instruction.operands[0]);
                instruction.operands[0] = without_constant(address, emitter);
                instruction.attributes.offset += address.constant;
            } else if (instruction.opcode == Opcode::copy_async) {
                for (Value& pointer : std::span(instruction.operands).first(2)) {
                    const Sum address = sum_of(pointer);
                    pointer = emitter.element_address(without_constant(address, emitter),
                                                      Value::i64(address.constant), 1);
                }
            } else if (instruction.results.size() == 1 && is_address_type(instruction.results[0].type)) {
                sums_[instruction.results[0].id()] = split(instruction, emitter);
            }
            emitter.append(std::move(instruction));
        });
    }

private:
    static bool is_address_type(Type type) {
        return type == Type::i32 || type == Type::i64 || type == Type::pointer;
    }

    static Value without_constant(const Sum& address, Emitter& emitter) {
        return address.rows == 0 ? address.base
                                 : emitter.element_address(address.base, address.pitch, address.rows);
    }

    Sum sum_of(const Value& value) const {
        const Sum whole{.base = value, .zero_bits = zeros_.of(value)};
        if (!value.is_immediate()) {
            return value.is_register() ? sums_[value.id()].value_or(whole) : whole;
        }
        const bool is_in_array = value.type == Type::pointer && array_of(value.bits) < program_.arrays.size();
        const std::int64_t constant = is_in_array ? offset_of(value.bits) : signed_value(value);
        if (constant == 0 || !is_foldable(constant)) {
            return whole;
        }
        return {.base = Value::immediate(value.type, value.bits - constant),
                .constant = constant,
                .zero_bits = LowZeros::most,
                .is_split = true};
    }

    std::optional<Sum> split(const Instruction& instruction, Emitter& emitter) const {
        const std::vector<Value>& operands = instruction.operands;
        const Opcode opcode = sets_low_bits(instruction) ? Opcode::add : instruction.opcode;
        std::optional<Sum> sum;
        switch (opcode) {
        case Opcode::add:
        case Opcode::subtract:
            sum = combined_parts(sum_of(operands[0]), sum_of(operands[1]), opcode == Opcode::add ? 1 : -1);
            break;
        case Opcode::element_address:
            sum = combined_parts(sum_of(operands[0]), sum_of(operands[1]), signed_value(operands[2]));
            break;
        case Opcode::resize_signed:
            if (operands[0].type == Type::i32) {
                sum = combined_parts(nothing, sum_of(operands[0]), 1);
            }
            break;
        case Opcode::resize_unsigned:
            return extended_with_zeros(sum_of(operands[0]), emitter);
        case Opcode::bit_and:
            return masked(sum_of(operands[0]), operands[1], emitter);
        case Opcode::bit_xor:
            return swizzled(sum_of(operands[0]), sum_of(operands[1]), emitter);
        case Opcode::multiply:
            return product(operands[0], operands[1], emitter);
        default:
            break;
        }
        if (sum) {
            std::vector<Value> bases = operands;
            for (std::size_t position = 0; position < std::min<std::size_t>(bases.size(), 2); ++position) {
                bases[position] = sum_of(operands[position]).base;
            }
            sum->base = emitter.emit(opcode, instruction.results[0].type, std::move(bases));
        }
        return sum;
    }

    /// Whether an `or` or `xor` only sets bits known to be zero, so that it is an addition, as in `(2 * i) |
    /// 1`.
    bool sets_low_bits(const Instruction& instruction) const {
        return (instruction.opcode == Opcode::bit_or || instruction.opcode == Opcode::bit_xor) &&
               instruction.operands[1].is_immediate() &&
               instruction.operands[1].bits >> zeros_.of(instruction.operands[0]) == 0;
    }

    /// Splits an index that may wrap. Only the part of its constant within the base's zero bits comes out,
    /// since that part cannot carry.
    static Sum wrapping(const Sum& index, int zero_bits, Emitter& emitter) {
        const std::int64_t low_part = index.constant & ((std::int64_t{1} << zero_bits) - 1);
        return {.base = emitter.binary(Opcode::add, index.base, index.constant - low_part),
                .constant = low_part,
                .zero_bits = zero_bits,
                .is_split = true};
    }

    static std::optional<Sum> extended_with_zeros(const Sum& index, Emitter& emitter) {
        if (index.base.type != Type::i32 || !index.is_split || index.rows != 0) {
            return std::nullopt;
        }
        Sum sum = wrapping(index, index.zero_bits, emitter);
        sum.base = emitter.convert(sum.base, Type::i64);
        return sum;
    }

    static std::optional<Sum> masked(Sum index, const Value& mask, Emitter& emitter) {
        if (!mask.is_immediate() || !index.is_split || index.rows != 0) {
            return std::nullopt;
        }
        // Whole periods make no difference, so all rows of a swizzled tile share one pattern.
        if (mask.bits < largest_folded_constant) {
            index.constant %= static_cast<std::int64_t>(std::bit_ceil(mask.bits + 1));
        }
        Sum sum = wrapping(index, std::min(index.zero_bits, std::countr_one(mask.bits)), emitter);
        sum.base = emitter.binary(Opcode::bit_and, sum.base, mask);
        return sum;
    }

    /// No part comes out of an `xor`, but its operands may have simpler forms that other rows share.
    static std::optional<Sum> swizzled(const Sum& left, const Sum& right, Emitter& emitter) {
        const auto is_simpler = [](const Sum& sum) {
            return sum.is_split && sum.constant == 0;
        };
        if (left.rows != 0 || right.rows != 0 || (!is_simpler(left) && !is_simpler(right))) {
            return std::nullopt;
        }
        const Value one = emitter.binary(Opcode::add, left.base, left.constant);
        const Value other = emitter.binary(Opcode::add, right.base, right.constant);
        return Sum{.base = emitter.binary(Opcode::bit_xor, one, other), .is_split = true};
    }

    std::optional<Sum> product(Value varying, Value factor, Emitter& emitter) const {
        std::optional<Sum> sum;
        if (factor.is_immediate()) {
            sum = combined_parts(nothing, sum_of(varying), signed_value(factor));
        } else {
            // Of two registers, the later one is more likely to be a loop counter.
            if (factor.is_register() && sum_of(factor).constant != 0) {
                std::swap(varying, factor);
            }
            const Sum row = sum_of(varying);
            if (row.constant != 0 && row.rows == 0 && std::abs(row.constant) <= most_folded_rows) {
                sum = Sum{.rows = row.constant, .pitch = factor, .is_split = true};
            }
        }
        if (sum) {
            sum->base = emitter.binary(Opcode::multiply, sum_of(varying).base, factor);
        }
        return sum;
    }

    Program& program_;
    const LowZeros zeros_;
    std::vector<std::optional<Sum>> sums_;
};

/// With 32-bit addresses an index has no upper half, and an unsigned one folds as a signed one does.
void narrow_indices(Program& program, const LoweringOptions& options) {
    const Aliasing aliasing(program, options);
    bool has_narrowed = false;
    rewrite_program(program, [&](Instruction& instruction, Emitter& emitter) {
        if (instruction.opcode == Opcode::element_address && instruction.operands[1].type == Type::i64 &&
            instruction.operands[1].is_register() && aliasing.is_narrow(instruction.operands[0]) &&
            !is_constant(instruction.operands[0], 0)) {
            instruction.operands[1] = emitter.convert(instruction.operands[1], Type::i32);
            has_narrowed = true;
        }
        emitter.append(std::move(instruction));
    });
    if (has_narrowed) {
        simplify(program);
    }
}

/// Makes the 4 of `tile[4 * i]` part of the stride.
void absorb_index_factors(Program& program, const LoweringOptions& options) {
    const Aliasing aliasing(program, options);
    const Definitions definitions(program);
    for (Block& block : program.blocks) {
        for (Instruction& instruction : block.instructions) {
            std::vector<Value>& operands = instruction.operands;
            if (instruction.opcode != Opcode::element_address || operands[1].type != Type::i32 ||
                !aliasing.is_narrow(operands[0])) {
                continue;
            }
            const Instruction* scaled = definitions.writer(operands[1], Opcode::multiply);
            if (scaled != nullptr && scaled->operands[1].is_immediate() &&
                is_foldable(signed_value(scaled->operands[1]))) {
                operands[1] = scaled->operands[0];
                operands[2].bits *= signed_value(scaled->operands[1]);
            }
        }
    }
}

} // namespace

void fold_addresses(Program& program, const LoweringOptions& options) {
    narrow_indices(program, options);
    AddressFolder(program).run();
    simplify(program);
    absorb_index_factors(program, options);
    remove_dead_code(program, UnusedFaults::removed);
}

} // namespace stagesim::sim::lowering
