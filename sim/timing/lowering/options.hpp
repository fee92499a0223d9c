#pragma once

#include <atomic>
#include <string>
#include <vector>

namespace stagesim::sim::lowering {

/// What a device's compiler does. All but the last group of fields come from the device file, under these
/// names; docs/internals/lowering.md describes them.
struct LoweringOptions {
    /// Names from `lowering_passes()`, run in this order. A pass may appear more than once.
    std::vector<std::string> passes;

    /// A loop with a constant trip count and no pragma is unrolled fully if the result has at most this many
    /// instructions.
    unsigned full_unroll_size = 0;
    /// Any other inner loop is unrolled up to `partial_unroll_size` instructions. The factor is at most the
    /// first of these if the trip count is a constant, and at most the second otherwise.
    unsigned constant_unroll_factor = 1;
    unsigned runtime_unroll_factor = 1;
    unsigned partial_unroll_size = 0;
    /// The longest arm of a branch that becomes guarded instructions.
    unsigned guarded_arm_size = 0;
    /// The same, where the branch would otherwise hold back a load from global memory.
    unsigned guarded_load_arm_size = 0;
    /// Whether any instruction may have a guard. Otherwise only arithmetic is moved out of branches, using
    /// selects.
    bool guards_memory = true;

    unsigned widest_global_access = 16;
    unsigned widest_local_access = 16;
    /// The bits of a global address; a local one has 32.
    unsigned address_bits = 64;
    /// Whether one instruction adds a scaled index to a base, as NVIDIA's LEA and IMAD do.
    bool has_scaled_add = true;
    /// Whether one instruction adds or combines three values, as NVIDIA's IADD3 and LOP3 do.
    bool has_three_input_operations = false;
    /// Whether one instruction takes the minimum or maximum of a sum, as Hopper's VIADDMNMX does.
    bool has_fused_extremes = false;
    /// Whether integers that all lanes share have registers of their own, as from Turing on.
    bool has_uniform_registers = false;

    /// The scheduler starts loads early while no more than this many 32-bit registers are live.
    unsigned scheduling_registers = 32;
    /// Registers that every kernel needs in addition to those that hold its values.
    unsigned reserved_registers = 0;
    /// Operations in one VLIW bundle.
    unsigned bundle_slots = 1;
    unsigned alu_clause_size = 128;
    unsigned fetch_clause_size = 16;

    /// These repeat the device's [residency], with the registers counted for one lane of one scheduler.
    /// With no `scheduler_registers`, registers set no limit.
    unsigned scheduler_registers = 0;
    unsigned schedulers = 1;
    unsigned wavefront_width = 32;
    unsigned item_registers = 255;
    unsigned register_granule = 1;
    /// Local memory is a part of global memory, so the two share a path and their acknowledgements.
    bool local_is_global = false;
    /// Set for `Acks::manual`: the kernel's own `wait_ack` instructions are the only ones.
    bool has_manual_acks = false;
    /// If this becomes true, the lowering throws Stopped after its present pass.
    const std::atomic<bool>* stop_requested = nullptr;
};

} // namespace stagesim::sim::lowering
