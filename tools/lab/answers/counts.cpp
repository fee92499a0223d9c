#include "tools/lab/answers/counts.hpp"

#include "isa/program/program.hpp"
#include "sim/report/summary.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace stagesim::tools::answers {
namespace {

using isa::Instruction;
using isa::Opcode;

/// An instruction whose guard is never true, such as a ragged tail's, does not count.
std::uint64_t executions_if(bool counts, const InstructionProfile& row) {
    return counts && row.active_lanes > 0 ? row.executed : 0;
}

bool is_global(const Instruction& instruction, Opcode opcode) {
    const isa::Space space = instruction.attributes.space;
    return instruction.opcode == opcode && space != isa::Space::local && space != isa::Space::private_memory;
}

constexpr auto count_table = std::to_array<Count>({
    {"transactions", "transactions",
     [](const InstructionProfile& row, const Instruction&, const Profile&) {
         return row.global_transactions;
     }},
    {"global_loads", "global loads",
     [](const InstructionProfile& row, const Instruction& instruction, const Profile&) {
         return executions_if(is_global(instruction, Opcode::load), row);
     }},
    {"global_accesses", "global loads and stores",
     [](const InstructionProfile& row, const Instruction& instruction, const Profile&) {
         return executions_if(is_global(instruction, Opcode::load) || is_global(instruction, Opcode::store),
                              row);
     }},
    {"local_accesses", "local accesses",
     [](const InstructionProfile& row, const Instruction&, const Profile&) {
         return row.ideal_local_passes;
     }},
    {"passes", "passes through the banks",
     [](const InstructionProfile& row, const Instruction&, const Profile&) {
         return row.local_passes;
     }},
    {"conflicts", "extra passes through the banks",
     [](const InstructionProfile& row, const Instruction&, const Profile&) {
         return sim::report::conflict_passes(row);
     }},
    {"acks", "waits for acks",
     [](const InstructionProfile& row, const Instruction& instruction, const Profile&) {
         return executions_if(instruction.opcode == Opcode::wait_ack, row);
     }},
    {"barriers", "arrivals at barriers",
     [](const InstructionProfile& row, const Instruction& instruction, const Profile&) {
         const bool is_barrier = info(instruction.opcode).unit == isa::Unit::barrier;
         return executions_if(is_barrier && instruction.opcode != Opcode::wavefront_barrier, row);
     }},
    {"lane_use", "percent of the lanes busy",
     [](const InstructionProfile& row, const Instruction&, const Profile& profile) {
         return row.executed * profile.wavefront_width - row.active_lanes;
     },
     [](const Profile& profile) {
         return std::floor(100 * profile.lane_use);
     }},
    {"cycles", "cycles",
     [](const InstructionProfile& row, const Instruction&, const Profile&) { return row.exposed.total(); },
     [](const Profile& profile) {
         return static_cast<double>(profile.cycles - profile.overhead_cycles);
     }},
});

} // namespace

const Count& find_count(std::string_view name) {
    const auto found = std::ranges::find(count_table, name, &Count::name);
    if (found == count_table.end()) {
        std::array<std::string_view, count_table.size()> names;
        std::ranges::transform(count_table, names.begin(), &Count::name);
        throw Error(
            fmt::format("a budget cannot count '{}': choose one of {}", name, fmt::join(names, ", ")));
    }
    return *found;
}

Measured measure(const Count& count, const Profile& profile) {
    const std::vector<const Instruction*> instructions = isa::flatten(profile.lowered->program());
    Measured measured;
    std::uint64_t largest = 0;
    for (const sim::report::LineProfile& line : sim::report::line_profiles(profile)) {
        std::uint64_t part = 0;
        for (const InstructionProfile* row : line.instructions) {
            part += count.part(*row, *instructions.at(row->index), profile);
        }
        measured.value += static_cast<double>(part);
        if (part > largest && line.line != 0) {
            largest = part;
            measured.worst = {line.file, line.line, "most", line.source};
        }
    }
    if (count.whole != nullptr) {
        measured.value = count.whole(profile);
    }
    return measured;
}

} // namespace stagesim::tools::answers
