#include "isa/program/evaluate.hpp"
#include "sim/machine/instructions/placed_access.hpp"

namespace stagesim::sim::machine {
namespace {

bool does_write(isa::Operation kind, std::uint64_t old, std::uint64_t expected) {
    return kind == isa::Operation::compare_exchange ? old == expected : kind != isa::Operation::load;
}

template <class T>
T update_as(isa::Operation kind, isa::Type type, std::byte* cell, std::uint64_t value,
            std::uint64_t expected) {
    const T old = read_as<T>(cell);
    if (does_write(kind, old, expected)) {
        const auto updated =
            static_cast<T>(kind == isa::Operation::add ? old + value : isa::combine(kind, type, old, value));
        std::memcpy(cell, &updated, sizeof(T));
    }
    return old;
}

struct AtomicUpdate : PlacedAccess {
    void pass_atomic_taints(unsigned lane) {
        const isa::Operation kind = operation.instruction->attributes.operation;
        const Taint old = taint_in_memory(lane, 0);
        Taint merged = kind == isa::Operation::exchange || kind == isa::Operation::store ? Taint{} : old;
        for (const Slot operand : std::span(operation.operands).subspan(1)) {
            merged = merged.bits != 0 ? merged : wavefront.taints.get(operand, lane);
        }
        if (!operation.results.empty()) {
            wavefront.taints.set(operation.result, lane, old);
        }
        if (merged.bits != 0) {
            store_taint(lane, 0, merged);
        } else {
            region.mark_written(positions[lane], access.bytes);
        }
    }

    /// Performs one lane's atomic. Returns whether it wrote.
    template <class T>
    bool update(unsigned lane, isa::Operation kind, isa::Type type) {
        Registers& registers = wavefront.registers;
        const auto operand = [&](std::size_t position) {
            return position < operation.operands.size() ? registers.get(operation.operands[position], lane)
                                                        : 0;
        };
        std::byte* const cell = region.data + positions[lane];
        const std::uint64_t expected = operand(2);
        const T old = update_as<T>(kind, type, cell, operand(1), expected);
        group.progress.changes += read_as<T>(cell) != old ? 1 : 0;
        if (!operation.results.empty()) {
            registers.set(operation.result, lane, old);
        }
        return does_write(kind, old, expected);
    }

    /// Returns the lanes that wrote.
    template <class T>
    LaneMask update_in_turn(bool is_reversed) {
        const isa::Operation kind = operation.instruction->attributes.operation;
        const isa::Type type = isa::component_type(*operation.instruction);
        std::unique_lock lock(group.memory.device().atomics(), std::defer_lock);
        if (region.space == isa::Space::global) {
            lock.lock();
        }
        const bool meets_unwritten = touches_unwritten<T>(0);
        const bool has_taints =
            wavefront.taints.any() || (meets_unwritten && !group.ignores_unwritten(operation));
        LaneMask writers = 0;
        for (const unsigned lane : memory::LanesInTurn(access.lanes, is_reversed)) {
            if (has_taints) {
                pass_atomic_taints(lane);
            } else if (meets_unwritten) {
                region.mark_written(positions[lane], sizeof(T));
            }
            writers |= update<T>(lane, kind, type) ? lane_bit(lane) : 0;
        }
        return writers;
    }
};

} // namespace

std::uint64_t update_cell(const isa::Instruction& atomic, std::byte* cell, std::uint64_t value,
                          std::uint64_t expected) {
    const isa::Type type = isa::component_type(atomic);
    return with_type_of_size(isa::size_of(type), [&]<class T>(T /*tag*/) -> std::uint64_t {
        return update_as<T>(atomic.attributes.operation, type, cell, value, expected);
    });
}

void perform_atomic(const PlacedAccess& placed) {
    const bool is_result_used = placed.operation.has_used_result;
    // No language promises which lane wins, so the reverse schedule turns them round too.
    const bool is_reversed =
        is_result_used && placed.group.options.schedule.order == Schedule::Order::reverse;
    const LaneMask writers = with_type_of_size(placed.operation.component_bytes, [&]<class T>(T /*tag*/) {
        return AtomicUpdate{placed}.update_in_turn<T>(is_reversed);
    });
    if (placed.is_shared()) {
        placed.group.tell(AtomicPerformed{placed.access, writers, is_result_used, is_reversed});
    }
}

} // namespace stagesim::sim::machine
