#pragma once

#include "sim/machine/decoding/executable.hpp"

#include <stagesim/settings.hpp>

namespace stagesim::sim::machine {

// Nearly all of the machine uses lanes, accesses and decoded operations.
using namespace decoding;
using namespace memory;

/// A program bound to its arguments and to the device's memory.
struct KernelLaunch {
    KernelLaunch(const Executable& executable, const launch::Invocation& invocation)
        : executable(executable), program(executable.program), instructions(executable.instructions),
          invocation(invocation), range(invocation.launch), space(program, invocation) {}

    const Executable& executable;
    const isa::Program& program;
    const std::vector<const isa::Instruction*>& instructions;
    const launch::Invocation& invocation;
    /// The sizes of the launch: OpenCL's NDRange.
    const Launch& range;
    const launch::AddressSpace space;

    bool is_cuda() const { return program.rules == isa::Rules::cuda; }
    /// Whether work-groups are sure to wait for each other, or may combine their copies in one place.
    bool needs_sequence() const {
        const auto reduces = [](const isa::Instruction* instruction) {
            return instruction->attributes.reduces;
        };
        return program.needs_cooperative_launch || range.has_clusters() ||
               std::ranges::any_of(instructions, reduces);
    }
};

/// When work-groups are replayed from recordings. The outcome is the same, and tests hold one against the
/// other.
enum class Replays : std::uint8_t { where_quicker, never, where_possible };

/// What a user can choose about how a launch runs.
struct ExecutionOptions {
    /// Lanes in a wavefront, 1 to 64. With 0 there is no device: the kernel sees 32.
    unsigned wavefront_width = 0;
    /// The number of host threads; 0 for all cores. The outcome is the same for any number.
    unsigned threads = 0;
    Schedule schedule;
    /// With `manual`, writes to local and global memory stay unacknowledged until the kernel's own
    /// `wait_ack`.
    Acks acks = Acks::automatic;
    Limits limits;
    Monitor* monitor = nullptr;
    /// A wavefront has one program counter, so no lane goes past a loop in which others of it still wait.
    bool runs_in_lockstep = false;
    /// For the checks: see Options.
    bool accepts_equal_stores = false;
    /// For the checks: whether to note how far into each array the kernel reaches.
    bool measures_reach = false;
    Replays replays = Replays::where_quicker;

    /// The wavefront width that the kernel sees.
    unsigned lanes() const {
        constexpr unsigned width_without_device = 32;
        return wavefront_width != 0 ? std::min(wavefront_width, most_lanes) : width_without_device;
    }
};

} // namespace stagesim::sim::machine
