#include "sim/timing/lowering/optimizer/passes.hpp"
#include "sim/timing/lowering/optimizer/simplify.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace stagesim::sim::lowering {
namespace {

/// Promotion is repeated, since promoting one array can make another array's pointer or index constant.
constexpr unsigned most_promotion_rounds = 4;

Type integer_type(unsigned bytes) {
    constexpr std::array types{Type::i8, Type::i16, Type::i32, Type::i64};
    return types.at(std::countr_zero(bytes));
}

/// Gives each aligned piece of an array a register. A piece that is also accessed in parts is kept as two
/// halves.
class Promoter {
public:
    explicit Promoter(Program& program) : program_(program), stays_in_memory_(program.arrays.size()) {}

    bool run() {
        for (const Instruction* instruction : flatten(program_)) {
            survey(*instruction);
        }
        bool has_promoted = false;
        rewrite_program(program_, [&](Instruction& instruction, Emitter& emitter) {
            const auto array = is_access(instruction) ? private_array(instruction.operands[0]) : std::nullopt;
            if (array && !stays_in_memory_[*array]) {
                promote(instruction, emitter);
                has_promoted = true;
            } else {
                emitter.append(std::move(instruction));
            }
        });
        return has_promoted;
    }

private:
    /// An address and a size in bytes.
    using Piece = std::pair<std::uint64_t, unsigned>;

    std::optional<ArrayId> private_array(const Value& value) const {
        const ArrayId array = array_of(value.bits);
        const bool is_private = value.is_immediate() && value.type == Type::pointer &&
                                array < program_.arrays.size() &&
                                program_.arrays[array].space == Space::private_memory;
        return is_private ? std::optional(array) : std::nullopt;
    }

    static Piece piece_of(const Instruction& access, unsigned component) {
        const unsigned bytes = size_of(component_type(access));
        return {access.operands[0].bits + access.attributes.offset + component * bytes, bytes};
    }

    bool fits_registers(const Instruction& access, ArrayId array) const {
        if (!is_plain_load(access) && !is_plain_store(access)) {
            return false;
        }
        const auto [address, bytes] = piece_of(access, 0);
        const std::uint64_t offset = address - base_address(array);
        const std::uint64_t size = program_.arrays[array].bytes;
        return offset % bytes == 0 && offset < size && access_bytes(access) <= size - offset;
    }

    void survey(const Instruction& instruction) {
        for (std::size_t position = 0; position < instruction.operands.size(); ++position) {
            const std::optional<ArrayId> array = private_array(instruction.operands[position]);
            if (!array) {
                continue;
            }
            if (position > 0 || !fits_registers(instruction, *array)) {
                stays_in_memory_[*array] = true;
                continue;
            }
            for (unsigned component = 0; component < component_count(instruction); ++component) {
                const auto [address, bytes] = piece_of(instruction, component);
                for (unsigned whole = 2 * bytes; whole <= sizeof(std::uint64_t); whole *= 2) {
                    halved_.emplace(address - address % whole, whole);
                }
            }
        }
    }

    Value variable(const Piece& piece, Type first_type) {
        const auto [entry, is_new] = variables_.try_emplace(piece);
        if (is_new) {
            entry->second = program_.add_register(first_type, program_.arrays[array_of(piece.first)].name);
        }
        return entry->second;
    }

    Value read(const Piece& piece, Type type, Emitter& emitter) {
        if (!halved_.contains(piece)) {
            return emitter.convert(variable(piece, type), type);
        }
        const unsigned half = piece.second / 2;
        const Type whole = integer_type(piece.second);
        const Value low = emitter.convert(read({piece.first, half}, integer_type(half), emitter), whole);
        const Value high =
            emitter.convert(read({piece.first + half, half}, integer_type(half), emitter), whole);
        const Value shifted = emitter.binary(Opcode::shift_left, high, bits_of(whole) / 2);
        return emitter.convert(emitter.binary(Opcode::bit_or, low, shifted), type);
    }

    void write(const Piece& piece, Value value, const std::optional<Value>& guard, Emitter& emitter) {
        if (!halved_.contains(piece)) {
            const Value target = variable(piece, value.type);
            const Value converted = emitter.convert(value, target.type);
            emitter.assign(target, guard ? emitter.select(*guard, converted, target) : converted);
            return;
        }
        const unsigned half = piece.second / 2;
        const Value whole = emitter.convert(value, integer_type(piece.second));
        const Value high = emitter.binary(Opcode::shift_right_unsigned, whole, bits_of(whole.type) / 2);
        write({piece.first, half}, emitter.convert(whole, integer_type(half)), guard, emitter);
        write({piece.first + half, half}, emitter.convert(high, integer_type(half)), guard, emitter);
    }

    void promote(const Instruction& access, Emitter& emitter) {
        for (unsigned component = 0; component < component_count(access); ++component) {
            const Piece piece = piece_of(access, component);
            if (access.opcode == Opcode::load) {
                emitter.assign(access.results[component], read(piece, component_type(access), emitter));
            } else {
                write(piece, access.operands[1 + component], access.guard, emitter);
            }
        }
    }

    Program& program_;
    std::vector<bool> stays_in_memory_;
    std::set<Piece> halved_;
    std::map<Piece, Value> variables_;
};

} // namespace

void promote_private_arrays(Program& program, const LoweringOptions& /*options*/) {
    if (std::ranges::count(program.arrays, Space::private_memory, &Array::space) == 0) {
        return;
    }
    for (unsigned round = 0; round < most_promotion_rounds && Promoter(program).run(); ++round) {
        simplify(program);
    }
}

} // namespace stagesim::sim::lowering
