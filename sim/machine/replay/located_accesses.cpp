#include "sim/machine/replay/located_accesses.hpp"

#include "sim/machine/instructions/placed_access.hpp"
#include "sim/memory/vector_targets.hpp"

namespace stagesim::sim::machine {
namespace {

/// Whether all lanes of the chunk take part, with values that lie side by side.
template <class T>
inline bool is_row(const std::uint64_t* positions, LaneMask chunk) {
    std::uint64_t differences = 0;
#pragma omp simd reduction(| : differences)
    for (std::uint64_t lane = 0; lane < chunk_lanes; ++lane) {
        differences |= positions[lane] ^ (positions[0] + lane * sizeof(T));
    }
    return std::is_same_v<T, RegisterOf<T>> && chunk == first_lanes(chunk_lanes) && differences == 0;
}

template <class T>
inline void load_from(RegisterOf<T>* values, const std::byte* data, const std::uint64_t* positions,
                      LaneMask lanes) {
    for (; lanes != 0; lanes >>= chunk_lanes, values += chunk_lanes, positions += chunk_lanes) {
        const LaneMask chunk = lanes & first_lanes(chunk_lanes);
        if (is_row<T>(positions, chunk)) {
            std::memcpy(values, data + positions[0], chunk_lanes * sizeof(T));
        } else {
            for_each_lane(chunk,
                          [&](std::size_t lane) { values[lane] = read_as<T>(data + positions[lane]); });
        }
    }
}

template <class T>
inline void store_to(std::byte* data, const RegisterOf<T>* values, const std::uint64_t* positions,
                     LaneMask lanes) {
    for (; lanes != 0; lanes >>= chunk_lanes, values += chunk_lanes, positions += chunk_lanes) {
        const LaneMask chunk = lanes & first_lanes(chunk_lanes);
        if (is_row<T>(positions, chunk)) {
            std::memcpy(data + positions[0], values, chunk_lanes * sizeof(T));
        } else {
            for_each_lane(chunk, [&](std::size_t lane) {
                std::memcpy(data + positions[lane], &values[lane], sizeof(T));
            });
        }
    }
}

/// Moves one component of a load or a store.
void move_component(Registers& registers, const Decoded& operation, unsigned component, std::byte* data,
                    const std::uint64_t* positions, LaneMask lanes) {
    with_type_of_size(operation.component_bytes, [&]<class T>(T /*tag*/) {
        static const auto load = VectorTargets<load_from<T>>::widest();
        static const auto store = VectorTargets<store_to<T>>::widest();
        if (operation.results.empty()) {
            store(data, static_cast<const RegisterOf<T>*>(registers.read(operation.operands[1 + component])),
                  positions, lanes);
        } else {
            load(static_cast<RegisterOf<T>*>(registers.write(operation.results[component])), data, positions,
                 lanes);
        }
    });
}

unsigned components_of(const Decoded& operation) {
    return operation.results.empty() ? operation.operands.size() - 1 : operation.results.size();
}

bool move_private_values(Replay& replay, const LocatedAccess& step, const Access& access) {
    const Decoded& operation = *step.operation;
    const PrivateMemory::Array& array = replay.private_memory[access.array];
    if (!array.keeps_together(access.offset_bits, operation.component_bytes)) {
        return false;
    }
    std::array<std::uint64_t, most_lanes> positions;
    for (unsigned component = 0; component < components_of(operation); ++component) {
        const std::uint64_t displacement = std::uint64_t{component} * operation.component_bytes;
        for (unsigned lane = 0; lane < lanes_to_cover(access.lanes); ++lane) {
            positions[lane] = array.position(access.offsets[lane] + displacement, lane);
        }
        move_component(step.wavefront->registers, operation, component, array.data_of(*step.wavefront),
                       positions.data(), access.lanes);
    }
    return true;
}

void update_in_order(Replay& replay, const LocatedAccess& step, const Region& region, const Access& access) {
    const Decoded& operation = *step.operation;
    Registers& registers = step.wavefront->registers;
    const bool is_reversed =
        replay.group.options.schedule.order == Schedule::Order::reverse && operation.has_used_result;
    const auto operand = [&](std::size_t position, unsigned lane) {
        return position < operation.operands.size() ? registers.get(operation.operands[position], lane) : 0;
    };
    for (LaneMask rest = access.lanes; rest != 0;) {
        const unsigned lane = is_reversed ? std::bit_width(rest) - 1 : first_lane(rest);
        rest &= ~lane_bit(lane);
        std::byte* const cell = region.data + access.offsets[lane];
        if (step.is_put_off != 0) {
            replay.effects.update_later(operation, cell, operand(1, lane));
            continue;
        }
        const std::uint64_t old =
            update_cell(*operation.instruction, cell, operand(1, lane), operand(2, lane));
        if (operation.has_used_result) {
            registers.set(operation.result, lane, old);
        }
    }
}

/// Returns false on a mismatch.
bool prepare_global(Replay& replay, const LocatedAccess& step, const Region& region, const Access& access) {
    if (access.use != Use::write && !is_written(region, access)) {
        return false;
    }
    if (!writes(access.use)) {
        return true;
    }
    replay.group.memory.device().prepare_write(*region.allocation, access);
    const bool saves = replay.recording->is_read[access.array] && step.is_put_off == 0;
    if (saves || region.unwritten != nullptr) {
        for_each_run(access, [&](ByteRange bytes) {
            if (saves) {
                replay.effects.save(region, bytes);
            }
            if (region.unwritten != nullptr && access.use == Use::write) {
                std::fill(region.unwritten + bytes.begin, region.unwritten + bytes.end, 0);
            }
        });
    }
    return true;
}

} // namespace

bool is_written(const Region& region, ByteRange bytes) {
    if (region.unwritten_count == 0 || bytes.begin == bytes.end) {
        return true;
    }
    // The flags are all zero if the first is, and each equals the next.
    const std::uint8_t* const flags = region.unwritten + bytes.begin;
    return flags[0] == 0 && std::memcmp(flags, flags + 1, bytes.end - bytes.begin - 1) == 0;
}

bool is_written(const Region& region, const Access& access) {
    bool is_whole = true;
    if (region.unwritten_count != 0) {
        for_each_run(access, [&](ByteRange bytes) { is_whole = is_whole && is_written(region, bytes); });
    }
    return is_whole;
}

bool LocatedAccess::perform(Replay& replay) const {
    std::uint64_t* const offsets = replay.effects.next_offsets();
    std::optional<Access> access = locate_access(replay.group, *wavefront, *operation, *lanes, offsets);
    if (!access || access->array != array) {
        return false;
    }
    const Region& region = replay.group.memory[array];
    if (region.space == isa::Space::private_memory) {
        return move_private_values(replay, *this, *access);
    }
    if (region.allocation != nullptr && !prepare_global(replay, *this, region, *access)) {
        return false;
    }
    if (region.member_stride != 0) {
        place_own_copies(replay.group, *wavefront, region, *access, offsets);
    }
    if (is_atomic(access->use)) {
        update_in_order(replay, *this, region, *access);
    } else {
        for (unsigned component = 0; component < components_of(*operation); ++component) {
            move_component(wavefront->registers, *operation, component,
                           region.data + std::size_t{component} * operation->component_bytes, offsets,
                           access->lanes);
        }
    }
    if (is_told != 0) {
        replay.effects.tell_later(*access, epoch);
    }
    return !replay.effects.is_full();
}

} // namespace stagesim::sim::machine
