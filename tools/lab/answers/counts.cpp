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

std::uint64_t no_part(const InstructionProfile& /*row*/, const Instruction& /*instruction*/,
                      const Profile& /*profile*/) {
    return 0;
}

/// Each line's copies count as often as they are started.
double percent_overlapped(const Profile& profile) {
    const std::vector<const Instruction*> instructions = isa::flatten(profile.lowered->program());
    double overlapped = 0;
    double all = 0;
    for (const InstructionProfile& row : profile.instructions) {
        const auto is_own = [&](const CopyProfile& copy) {
            return copy.file == row.file && copy.line == row.line;
        };
        const auto copy = std::ranges::find_if(profile.copies, is_own);
        if (copy != profile.copies.end() && isa::starts_copy(instructions[row.index]->opcode)) {
            overlapped += copy->overlap * static_cast<double>(row.active_lanes);
            all += static_cast<double>(row.active_lanes);
        }
    }
    return all == 0 ? 0 : std::floor(100 * overlapped / all);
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
    {"constant_loads", "loads from constant memory",
     [](const InstructionProfile& row, const Instruction& instruction, const Profile&) {
         return executions_if(
             instruction.opcode == Opcode::load && instruction.attributes.space == isa::Space::constant, row);
     }},
    {"global_atomics", "atomics on global memory",
     [](const InstructionProfile& row, const Instruction& instruction, const Profile&) {
         return is_global(instruction, Opcode::atomic) ? row.active_lanes : 0;
     }},
    {"local_atomics", "atomics on local memory",
     [](const InstructionProfile& row, const Instruction& instruction, const Profile&) {
         return instruction.opcode == Opcode::atomic && instruction.attributes.space == isa::Space::local
                    ? row.active_lanes
                    : 0;
     }},
    {"products", "products on the tensor cores",
     [](const InstructionProfile& row, const Instruction& instruction, const Profile&) {
         return executions_if(instruction.opcode == Opcode::matrix_multiply ||
                                  instruction.opcode == Opcode::warpgroup_multiply,
                              row);
     }},
    {"instructions", "instructions",
     [](const InstructionProfile& row, const Instruction&, const Profile&) {
         return row.executed;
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
     [](const Profile& profile) { return std::floor(100 * profile.lane_use); }, Joining::least},
    {"overlap", "percent of the copies' time overlapped", no_part, percent_overlapped, Joining::least},
    {"occupancy", "percent occupancy", no_part,
     [](const Profile& profile) { return std::floor(100 * profile.occupancy.theoretical); }, Joining::least},
    {"local_bytes", "bytes of local memory", no_part,
     [](const Profile& profile) { return static_cast<double>(profile.occupancy.local_bytes); },
     Joining::greatest},
    {"registers", "registers", no_part,
     [](const Profile& profile) { return static_cast<double>(profile.occupancy.registers); },
     Joining::greatest},
    {"private_bytes", "bytes of private memory", no_part,
     [](const Profile& profile) {
         return std::accumulate(
             profile.private_memory.begin(), profile.private_memory.end(), 0.0,
             [](double sum, const PrivateMemory& each) { return sum + static_cast<double>(each.bytes); });
     },
     Joining::greatest},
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

void add_launches(const Count& count, const Report& report, std::uint64_t times, Measured& measured) {
    if (!report.profile) {
        return;
    }
    const Profile& profile = *report.profile;
    const std::vector<const Instruction*> instructions = isa::flatten(profile.lowered->program());
    double value = 0;
    for (const sim::report::LineProfile& line : sim::report::line_profiles(profile)) {
        std::uint64_t part = 0;
        for (const InstructionProfile* row : line.instructions) {
            part += count.part(*row, *instructions.at(row->index), profile);
        }
        value += static_cast<double>(part);
        if (part * times > measured.part_of_worst && line.line != 0) {
            measured.part_of_worst = part * times;
            measured.worst = {line.file, line.line, "most", line.source};
        }
    }
    value = count.whole != nullptr ? count.whole(profile) : value;
    if (count.joining == Joining::sum) {
        measured.value += value * static_cast<double>(times);
    } else if (!measured.has_launches || (value < measured.value) == (count.joining == Joining::least)) {
        measured.value = value;
    }
    measured.has_launches = true;
}

} // namespace stagesim::tools::answers
