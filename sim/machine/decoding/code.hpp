#pragma once

#include "isa/program/program.hpp"
#include "sim/machine/decoding/lane_loops.hpp"

#include <array>
#include <map>

namespace stagesim::sim::decoding {

/// Where a value's lanes lie: in the wavefront's frame, or among the constants that all wavefronts share.
struct Slot {
    std::uint32_t offset = 0;
    /// Counts the frame's slots from 1; every constant has 0.
    std::uint32_t number = 0;
    bool is_wide = false;

    bool is_constant() const { return number == 0; }
};

/// What the interpreter's inner loop does with an operation.
enum class Action : std::uint8_t {
    /// A lane loop whose result no inactive lane will read.
    compute,
    /// A lane loop that must keep the inactive lanes' values.
    compute_and_blend,
    access,
    /// It may end an mbarrier's phase, and then the lanes yield to those that waited for it.
    signal,
    /// Anything else that lets the lanes go on.
    other,
    /// The lanes wait for others of their wavefront.
    wait_for_lanes,
    /// The lanes wait for their whole work-group.
    wait_for_group,
    jump,
    branch,
    /// Not an instruction: the end of a loop's body, where its lanes gather before the next pass.
    latch,
    exit,
};

/// An instruction, ready to execute.
struct Decoded {
    Action action = Action::other;
    bool is_guarded = false;
    /// The divisor might be zero.
    bool checks_divisor = false;
    bool calls_library = false;
    /// Something reads the result.
    bool has_used_result = false;
    /// Roughly the time it takes to simulate, in plain instructions.
    std::uint32_t weight = 1;
    LaneLoop loop = nullptr;
    Slot result;
    /// The operands of `loop`.
    std::array<Slot, 3> inputs;
    std::array<std::uint32_t, 2> targets{};
    /// Of an access.
    std::uint32_t component_bytes = 0;
    std::uint32_t access_bytes = 0;

    const isa::Instruction* instruction = nullptr;
    /// The position in isa::flatten.
    std::uint32_t index = 0;
    /// The innermost loop around it, or the one that a latch ends.
    std::optional<std::uint32_t> enclosing_loop;
    Slot guard;
    std::vector<Slot> operands;
    std::vector<Slot> results;
};

struct DecodedLoop {
    std::optional<std::uint32_t> parent;
    std::uint32_t first_operation = 0;
    /// Each lane's count of passes, kept where the loop holds something that the whole group must reach
    /// together.
    std::optional<Slot> pass_counter;
    /// The loops inside it, at any depth. Their counts start again with each pass.
    std::vector<std::uint32_t> inner_loops;
    /// It reads memory in a way that waits for another work-item: by an atomic, a volatile load or an
    /// mbarrier.
    std::optional<std::uint32_t> polling_instruction;
    /// The terminators that leave or repeat it.
    std::vector<std::uint32_t> branches;
    /// See loop_control.hpp. Only for a loop that is inside no other.
    std::optional<std::vector<Slot>> controlling_slots;
};

/// A program laid out for the interpreter, for one wavefront width. It suits every launch.
struct Code {
    /// `lanes` is how many each wavefront has, at most.
    Code(const isa::Program& program, unsigned lanes);

    /// In the order of isa::analysis::ControlFlow, with a latch after each loop.
    std::vector<Decoded> operations;
    std::vector<DecodedLoop> loops;
    /// By position in isa::flatten, the innermost loop around each instruction.
    std::vector<std::optional<std::uint32_t>> loop_of_instruction;

    /// A multiple of chunk_lanes.
    unsigned padded_lanes = 0;
    /// The frame starts with the registers that outlive a block; temporaries follow.
    std::uint32_t lasting_bytes = 0;
    std::uint32_t frame_bytes = 0;
    std::uint32_t slot_count = 1;

    /// Vector loads are fastest from whole cache lines.
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };
    /// The slots that hold the same in every lane: immediates, and the arguments of scalar parameters.
    std::map<isa::Value, Slot> constants;
    std::uint32_t constant_bytes = 0;
};

Action action_of(const isa::Instruction& instruction);

} // namespace stagesim::sim::decoding
