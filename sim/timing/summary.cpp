#include "sim/timing/summary.hpp"

#include "sim/findings/location.hpp"
#include "sim/timing/explanations.hpp"

#include <cmath>
#include <set>

namespace stagesim::sim::timing {
namespace {

using SourceLine = std::pair<std::string, unsigned>;

std::uint64_t rounded(double value) {
    return static_cast<std::uint64_t>(std::llround(value));
}

/// Finds the line that an instruction is charged to. An inlined function that only computes is charged to its
/// call, since a wait for its arguments says nothing about the function's own lines.
class SourceLines {
public:
    explicit SourceLines(const isa::Program& program)
        : program_(program), has_effects_(program.locations.size()) {
        for (const isa::Instruction* const instruction : isa::flatten(program)) {
            const isa::Unit unit = isa::info(instruction->opcode).unit;
            const bool has_effect = unit == isa::Unit::memory || unit == isa::Unit::barrier ||
                                    unit == isa::Unit::copy || unit == isa::Unit::mbarrier;
            for (isa::LocationId id = instruction->location; has_effect && is_inlined(id);
                 id = caller_of(id)) {
                has_effects_[caller_of(id)] = true;
            }
        }
    }

    SourceLine of(const isa::Instruction& instruction) const {
        isa::LocationId id = instruction.location;
        if (id >= program_.locations.size() || program_.files.empty()) {
            return {};
        }
        while (is_inlined(id) && !has_effects_[caller_of(id)]) {
            id = caller_of(id);
        }
        return {program_.files[program_.locations[id].file].path, program_.locations[id].line};
    }

private:
    bool is_inlined(isa::LocationId id) const {
        return id < program_.locations.size() && program_.locations[id].caller;
    }
    isa::LocationId caller_of(isa::LocationId id) const { return program_.locations[id].caller.value_or(id); }

    const isa::Program& program_;
    /// For the location of each call, whether the inlined function accesses memory or synchronises.
    std::vector<bool> has_effects_;
};

void fill_counters(const trace::Account& account, InstructionProfile& row) {
    row.executed = rounded(account.executed);
    row.active_lanes = rounded(account.active_lanes);
    row.issued = rounded(account.issued);
    std::ranges::transform(account.stalls, row.stalls.cycles.begin(), rounded);
    std::ranges::transform(account.exposed, row.exposed.cycles.begin(), rounded);
    row.local_passes = rounded(account.local_passes);
    row.ideal_local_passes = rounded(account.ideal_local_passes);
    row.global_transactions = rounded(account.global_transactions);
    row.ideal_global_transactions = rounded(account.ideal_global_transactions);
    row.global_bytes = rounded(account.global_bytes);
    for (const trace::Account::Cause& cause : account.causes) {
        row.causes.push_back({cause.index, cause.reason, rounded(cause.cycles)});
    }
    std::ranges::sort(row.causes, std::greater{}, &StallCause::cycles);
}

std::vector<CopyProfile> copies_by_line(const isa::Program& as_written, const trace::Ledger& ledger,
                                        const Profile& profile) {
    struct Flight {
        double cycles = 0;
        double waited_for = 0;
        bool ran = false;
    };
    const SourceLines source_lines(as_written);
    std::map<SourceLine, Flight> lines;
    for (const isa::Instruction* const instruction : isa::flatten(as_written)) {
        if (isa::starts_copy(instruction->opcode)) {
            lines[source_lines.of(*instruction)];
        }
    }
    for (const InstructionProfile& row : profile.instructions) {
        if (const auto line = lines.find({row.file, row.line}); line != lines.end()) {
            line->second.cycles += ledger.accounts[row.index].in_flight;
            line->second.waited_for += ledger.accounts[row.index].waited_for;
            line->second.ran = line->second.ran || row.global_bytes != 0;
        }
    }
    std::vector<CopyProfile> copies;
    for (const auto& [line, flight] : lines) {
        if (flight.ran) {
            const bool is_blocking = flight.cycles == 0;
            copies.push_back({line.first, line.second, is_blocking,
                              is_blocking ? 0 : 1 - flight.waited_for / flight.cycles});
        }
    }
    return copies;
}

} // namespace

void summarize(const isa::Program& as_written, const isa::Program& lowered, const devices::Device& device,
               const trace::Ledger& ledger, Profile& profile) {
    const SourceLines source_lines(lowered);
    for (const isa::Block& block : lowered.blocks) {
        for (const isa::Instruction& instruction : block.instructions) {
            InstructionProfile row;
            row.index = profile.instructions.size();
            describe(lowered, block, instruction, row);
            std::tie(row.file, row.line) = source_lines.of(instruction);
            row.kernel_line = isa::kernel_line(lowered, instruction.location);
            fill_counters(ledger.accounts[row.index], row);
            profile.total += row;
            profile.instructions.push_back(std::move(row));
        }
    }
    profile.resident_cycles = rounded(ledger.resident_cycles);
    const std::uint64_t lanes = std::max<std::uint64_t>(profile.total.executed * profile.wavefront_width, 1);
    profile.lane_use = static_cast<double>(profile.total.active_lanes) / static_cast<double>(lanes);
    profile.copies = copies_by_line(as_written, ledger, profile);
    explain_acks(as_written, lowered, device, profile);
}

std::vector<PrivateMemory> private_memory_of(const lowering::Lowered& lowered) {
    const isa::Program& program = lowered.program;
    std::set<const isa::Array*> named;
    for (const isa::Instruction* const instruction : isa::flatten(program)) {
        for (const isa::Value& operand : instruction->operands) {
            named.insert(isa::array_named_by(program, operand));
        }
    }
    std::vector<PrivateMemory> parts;
    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        const isa::Array& array = program.arrays[id];
        if (array.space != isa::Space::private_memory || !named.contains(&array)) {
            continue;
        }
        if (id == lowered.spills) {
            parts.push_back({.bytes = array.bytes});
        } else {
            const FindingLocation place = findings::quote(program, array.location, {});
            parts.push_back(
                {array.name.empty() ? "a temporary" : array.name, array.bytes, place.file, place.line});
        }
    }
    return parts;
}

} // namespace stagesim::sim::timing
