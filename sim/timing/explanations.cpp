#include "sim/timing/explanations.hpp"

#include "isa/program/listing.hpp"

#include <fmt/format.h>

#include <set>

namespace stagesim::sim::timing {
namespace {

using isa::Opcode;

struct AckReason {
    std::uint64_t Acknowledgements::* count;
    std::string_view note;
};

constexpr AckReason read_follows{&Acknowledgements::before_reads,
                                 "The next read could overtake an earlier write, so the compiler waits."};
constexpr AckReason barrier_follows{
    &Acknowledgements::before_barriers,
    "After the next barrier or fence others may read what was written, so the compiler waits."};
constexpr AckReason source_asks{&Acknowledgements::in_source, "The source asks for this wait."};

/// The reason for each `wait_ack`, by its index in the lowered program.
std::map<std::uint32_t, AckReason> find_acks(const isa::Program& as_written, const isa::Program& lowered) {
    std::set<isa::LocationId> in_source;
    for (const isa::Instruction* instruction : isa::flatten(as_written)) {
        if (instruction->opcode == Opcode::wait_ack) {
            in_source.insert(instruction->location);
        }
    }
    // A wait stands just before what needs it, so the instructions are visited from the last.
    const std::vector<const isa::Instruction*> instructions = isa::flatten(lowered);
    std::map<std::uint32_t, AckReason> acks;
    AckReason next = read_follows;
    for (std::uint32_t index = instructions.size(); index-- > 0;) {
        const isa::Instruction& instruction = *instructions[index];
        if (instruction.opcode == Opcode::wait_ack) {
            acks.emplace(index, in_source.contains(instruction.location) ? source_asks : next);
        } else if (isa::is_access(instruction)) {
            next = read_follows;
        } else if (instruction.opcode == Opcode::fence ||
                   isa::info(instruction.opcode).unit == isa::Unit::barrier) {
            next = barrier_follows;
        }
    }
    return acks;
}

std::string why_acks(const devices::Device& device, const Acknowledgements& acks) {
    if (acks.in_source == acks.executed()) {
        return "The source asks for each wait, which lasts until the wavefront's writes are acknowledged.";
    }
    return fmt::format("{}, so the compiler puts a wait_ack between a write and the next read or barrier.",
                       device.local_in_global_memory
                           ? device.name +
                                 " keeps local memory in global memory, where a read can overtake a write"
                           : "On " + device.name + " a read of global memory can overtake a write");
}

std::string_view marker_note(isa::Marker marker) {
    if (marker == isa::Marker::clause) {
        return "This device runs arithmetic, reads and writes in separate runs, called clauses. A switch "
               "takes "
               "time, and waits for the reads whose results the clause uses.";
    }
    return "The device's compiler adds this instruction. It takes time, but stands for nothing in the "
           "source.";
}

} // namespace

void describe(const isa::Program& lowered, const isa::Block& block, const isa::Instruction& instruction,
              InstructionProfile& row) {
    const isa::Attributes& attributes = instruction.attributes;
    if (instruction.opcode == Opcode::marker) {
        row.opcode = "extra";
        row.text = (attributes.marker == isa::Marker::clause ? "extra: start the next " : "extra: ") +
                   attributes.text;
        row.note = marker_note(attributes.marker);
        return;
    }
    row.opcode = isa::mnemonic(instruction);
    row.text = isa::instruction_text(lowered, block, instruction);
    if (attributes.is_aggregated) {
        row.note = "All lanes add to one address, so the compiler lets one of them add their sum.";
    }
}

void explain_acks(const isa::Program& as_written, const isa::Program& lowered, const devices::Device& device,
                  Profile& profile) {
    for (const auto& [index, reason] : find_acks(as_written, lowered)) {
        profile.acks.*reason.count += profile.instructions[index].executed;
        profile.instructions[index].note = reason.note;
    }
    if (profile.acks.executed() > 0) {
        profile.acks.explanation = why_acks(device, profile.acks);
    }
}

std::string acks_in_program(const isa::Program& as_written, const isa::Program& lowered,
                            const devices::Device& device) {
    Acknowledgements places;
    for (const auto& [index, reason] : find_acks(as_written, lowered)) {
        ++(places.*reason.count);
    }
    const std::uint64_t count = places.executed();
    return count == 0 ? ""
                      : fmt::format("The compiled kernel has {} wait_ack instruction{}. {}", count,
                                    count == 1 ? "" : "s", why_acks(device, places));
}

} // namespace stagesim::sim::timing
