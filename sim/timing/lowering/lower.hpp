#pragma once

#include "isa/program/program.hpp"
#include "sim/timing/lowering/options.hpp"

#include <string_view>

namespace stagesim::sim::lowering {

/// See LoweringOptions::stop_requested.
struct Stopped : std::exception {};

/// How an instruction of a lowered program reaches the hardware.
enum class Issue : std::uint8_t {
    /// As an instruction of its own, or as several if the device file's cost for its opcode says so.
    alone,
    /// As part of the instructions that use it, like a negation or the base of an address. It takes no slot
    /// and no time: its result is ready when its operands are.
    folded,
    /// Along with another instruction: in its VLIW bundle, or as the upper half of its packed pair. It takes
    /// no slot, and has its usual latency.
    bundled,
    /// As one 32-bit instruction although it has 64 bits, like the product of two extended words.
    narrowed,
    /// It is a `marker` that starts a clause. Its operands are the loads that the clause waits for.
    clause,
};

/// A program as a device's compiler would leave it.
struct Lowered {
    /// The lowered program gives the same results as the original, and has the same parameters, arrays and
    /// locations. If it spills registers, it has one more array for them.
    isa::Program program;
    /// How each instruction is issued, indexed by position in isa::flatten.
    std::vector<Issue> issue;
    /// An estimate of the 32-bit registers of one work-item.
    unsigned registers = 0;
    /// The private array to which registers are spilled, if any are.
    std::optional<isa::ArrayId> spills;
};

/// Throws an Error if the options name an unknown pass.
Lowered lower(const isa::Program& program, const LoweringOptions& options);

/// The names that `LoweringOptions::passes` may hold.
std::vector<std::string_view> lowering_passes();

} // namespace stagesim::sim::lowering
