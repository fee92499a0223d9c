#pragma once

#include "isa/program/program.hpp"
#include "sim/machine/decoding/lane_loops.hpp"

#include <array>
#include <map>

namespace stagesim::sim::decoding {

/// Where a value's lanes lie: in the wavefront's frame, or among the constants that all wavefronts share.
struct Slot {
    std::uint32_t offset = 0;
    /// Numbers the frame's slots from 1. It is 0 for every constant.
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
    /// An operation that may end an mbarrier's phase. If it does, the lanes yield to those that were waiting.
    signal,
    /// Any other operation that does not block the lanes.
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
    /// Some instruction reads the result.
    bool has_used_result = false;
    /// A pointer to local or private memory may pass through this access, to or from the device's memory.
    bool may_move_pointer = false;
    /// A load's one result is no longer needed when anything can change what it read.
    bool is_used_at_once = false;
    /// A store's one value is the result of the lane loop before it, whose operands are as wide, and has no
    /// other use.
    bool takes_last_result = false;
    /// Roughly the time it takes to simulate, in plain instructions.
    std::uint32_t weight = 1;
    LaneLoop loop = nullptr;
    Slot result;
    /// The operands of `loop`.
    std::array<Slot, 3> inputs;
    std::array<std::uint32_t, 2> targets{};
    /// For a memory access, the size of one component and of one lane's whole access.
    std::uint32_t component_bytes = 0;
    std::uint32_t access_bytes = 0;
    /// The largest alignment that a memory access or one of its bounds needs, up to isa::widest_alignment.
    std::uint32_t alignment = 1;
    /// The lanes that take part in a memory access, if they are active.
    memory::LaneMask accessing_lanes = ~memory::LaneMask{0};

    const isa::Instruction* instruction = nullptr;
    /// The instruction's position in isa::flatten.
    std::uint32_t index = 0;
    /// The innermost loop around the instruction. For a latch, the loop that the latch ends.
    std::optional<std::uint32_t> enclosing_loop;
    Slot guard;
    std::vector<Slot> operands;
    std::vector<Slot> results;
    /// The start of each of the instruction's bounds.
    std::vector<Slot> bound_starts;
};

struct DecodedLoop {
    std::optional<std::uint32_t> parent;
    std::uint32_t first_operation = 0;
    /// Each lane's iteration count. It is kept only if the loop contains a barrier or another work-group
    /// function.
    std::optional<Slot> pass_counter;
    /// The loops nested in this one, at any depth. Their counts restart with each pass of this loop.
    std::vector<std::uint32_t> inner_loops;
    /// An atomic, volatile load or mbarrier test in the loop, which suggests that it waits for another
    /// work-item.
    std::optional<std::uint32_t> polling_instruction;
    /// The branches and jumps that leave or repeat the loop.
    std::vector<std::uint32_t> branches;
    /// See loop_control.hpp. Set only for an outermost loop.
    std::optional<std::vector<Slot>> controlling_slots;
    /// See loop_control.hpp. Set only for a loop that polls, or has no inner loop.
    std::optional<std::vector<Slot>> effective_slots;
};

/// A program laid out for the interpreter, for one wavefront width. It does not depend on the launch.
struct Code {
    /// `lanes` is the most lanes that a wavefront has.
    Code(const isa::Program& program, unsigned lanes);

    /// In the order of isa::analysis::ControlFlow, with a latch after each loop.
    std::vector<Decoded> operations;
    std::vector<DecodedLoop> loops;
    /// The innermost loop around each instruction, indexed by position in isa::flatten.
    std::vector<std::optional<std::uint32_t>> loop_of_instruction;

    /// The number of lanes, rounded up to a multiple of chunk_lanes.
    unsigned padded_lanes = 0;
    std::size_t bytes_of(Slot slot) const {
        return padded_lanes * (slot.is_wide ? sizeof(std::uint64_t) : sizeof(std::uint32_t));
    }
    /// The frame starts with the registers that outlive a block; temporaries follow.
    std::uint32_t lasting_bytes = 0;
    std::uint32_t frame_bytes = 0;
    std::uint32_t slot_count = 1;

    /// Vector loads are fastest from whole cache lines.
    struct alignas(64) Line {
        std::array<std::byte, 64> bytes;
    };
    /// The slots that have the same value in every lane: immediates and scalar arguments.
    std::map<isa::Value, Slot> constants;
    std::uint32_t constant_bytes = 0;
};

Action action_of(const isa::Instruction& instruction);

} // namespace stagesim::sim::decoding
