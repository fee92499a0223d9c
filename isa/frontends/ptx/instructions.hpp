#pragma once

#include "isa/frontends/ptx/translation.hpp"

#include <span>
#include <string_view>

// The PTX instructions that stagesim knows. To add one, add a row to the table of its family.
namespace stagesim::isa::ptx {

/// How `@p` is honoured. Barriers, cross-lane and control opcodes take no guard, so a branch goes round them.
enum class Guarding : std::uint8_t { by_predicate, by_branch };

struct Rule {
    /// The mnemonic up to its first dot.
    std::string_view name;
    void (*translate)(Translation&);
    Guarding guarding = Guarding::by_predicate;
};

using RuleTable = std::span<const Rule>;

RuleTable arithmetic_rules();
RuleTable comparison_rules();
RuleTable bit_rules();
RuleTable packed_rules();
RuleTable move_rules();
RuleTable memory_rules();
RuleTable copy_rules();
RuleTable synchronization_rules();
RuleTable warp_rules();
RuleTable matrix_rules();
RuleTable wmma_rules();

/// Translates arithmetic on `.f16x2`, `.bf16` or `.bf16x2`, or a conversion to or from them. Returns false,
/// and does nothing, if the instruction has none of these types.
bool translate_short_floats(Translation& instruction);

/// Does the same for `add`, `min` and `max` on `.s16x2` and `.u16x2`.
bool translate_integer_pairs(Translation& instruction);

/// Does the same for `cvt` to `.tf32`, and to and from pairs of 8-bit floats.
bool translate_tensor_conversion(Translation& instruction);

/// Translates `cp.async.bulk` and `cp.reduce.async.bulk`, once `.async` and `.bulk` are taken.
void translate_bulk(Translation& instruction);

/// The value of a name such as "%tid.x", if stagesim has that register.
std::optional<Value> read_special_register(Translation& instruction, std::string_view name);

/// What `atom`, `red` and `redux` do, from their qualifiers.
Operation take_operation(Translation& instruction, DataType type);

/// Clamps a float to the range from 0 to 1, as `.sat` asks.
Value saturate(Emitter& emitter, Value value);

} // namespace stagesim::isa::ptx
