#include "sim/machine/instructions/placed_access.hpp"

namespace stagesim::sim::machine {
namespace {

/// Moves the values of a load or a store between memory and registers.
struct Transfer : PlacedAccess {
    template <class T>
    void gather(RegisterOf<T>* values, const std::byte* data) const {
        const unsigned first = first_lane(access.lanes);
        if (is_one_block<T>()) {
            std::memcpy(values + first, data + access.hull.begin, hull_bytes());
        } else if (hull_bytes() == access.bytes && access.lanes == ~LaneMask{0} && region.item_stride == 0) {
            std::fill_n(values, most_lanes, read_as<T>(data + positions[first]));
        } else {
            for_each_lane(access.lanes, [=, places = positions](std::size_t lane) {
                values[lane] = read_as<T>(data + places[lane]);
            });
        }
    }

    template <class T>
    void scatter(std::byte* data, const RegisterOf<T>* values) const {
        if (is_one_block<T>()) {
            std::memcpy(data + access.hull.begin, values + first_lane(access.lanes), hull_bytes());
        } else {
            for_each_lane(access.lanes, [=, places = positions](std::size_t lane) {
                std::memcpy(data + places[lane], &values[lane], sizeof(T));
            });
        }
    }

    template <class T>
    void load() {
        std::size_t displacement = 0;
        for (const Slot result : operation.results) {
            gather<T>(static_cast<RegisterOf<T>*>(wavefront.registers.write(result)),
                      region.data + displacement);
            if (!group.ignores_unwritten(operation) && touches_unwritten<T>(displacement)) {
                group.charge(wavefront, access.lanes, 1);
                for (const unsigned lane : EachLane(access.lanes)) {
                    wavefront.taints.set(result, lane, taint_in_memory(lane, displacement));
                }
            } else if (wavefront.taints.any()) {
                wavefront.taints.clear(result, access.lanes);
            }
            displacement += sizeof(T);
        }
        if (group.configuration.delays_acknowledgements && is_shared()) {
            substitute_stale_values();
        }
    }

    void substitute_stale_values() {
        std::vector<std::byte> bytes(access.bytes);
        for (const unsigned lane : EachLane(access.lanes)) {
            std::memcpy(bytes.data(), region.data + positions[lane], bytes.size());
            const AddressUse read{operation.index, access.first_item + lane, AddressUse::Purpose::read,
                                  address(lane), access.bytes};
            if (!group.in_flight.writes().overtake(read, bytes)) {
                continue;
            }
            for (std::size_t component = 0; component < operation.results.size(); ++component) {
                std::uint64_t bits = 0;
                std::memcpy(&bits, &bytes[component * operation.component_bytes], operation.component_bytes);
                make_up_result(wavefront, operation, component, lane, bits);
            }
        }
    }

    template <class T>
    void mark_written(std::size_t displacement) {
        if (is_one_block<T>()) {
            region.mark_written(access.hull.begin, hull_bytes());
            return;
        }
        std::uint8_t* const unwritten = region.unwritten + displacement;
        const std::uint64_t* const places = positions;
        std::uint64_t newly_written = 0;
        for_each_lane(access.lanes, [&](std::size_t lane) {
            newly_written += count_nonzero_bytes(read_as<T>(unwritten + places[lane]));
            std::memset(unwritten + places[lane], 0, sizeof(T));
        });
        region.unwritten_count -= newly_written;
    }

    template <class T>
    void store() {
        bool changes_memory = !is_probing();
        std::size_t displacement = 0;
        for (const Slot source : std::span(operation.operands).subspan(1)) {
            const auto* const values = static_cast<const RegisterOf<T>*>(wavefront.registers.read(source));
            std::byte* const data = region.data + displacement;
            for (const unsigned lane : EachLane(changes_memory ? 0 : access.lanes)) {
                changes_memory |= read_as<T>(data + positions[lane]) != values[lane];
            }
            scatter<T>(data, values);
            if (region.unwritten_count != 0) {
                mark_written<T>(displacement);
            }
            for (const unsigned lane : EachLane(access.lanes & wavefront.taints.lanes(source))) {
                store_taint(lane, displacement, wavefront.taints.get(source, lane));
            }
            displacement += sizeof(T);
        }
        group.progress.changes += changes_memory ? 1 : 0;
    }
};

void start_unacknowledged_writes(WorkGroup& group, const Access& access) {
    for (const unsigned lane : EachLane(access.lanes)) {
        const Pieces written{access.array, access.offsets[lane], access.bytes};
        group.in_flight.start({.instruction = access.instruction,
                               .starter = access.first_item + lane,
                               .destination = {{written}, actors::writes_of(access.first_item)}});
    }
}

/// Before a local or global access: lets snapshots save the memory, and tells the listeners.
void announce(const PlacedAccess& placed) {
    const auto& [group, wavefront, operation, access, region, positions] = placed;
    if (region.space == isa::Space::global) {
        if (writes(access.use)) {
            group.memory.device().prepare_write(*region.allocation, access);
        }
        const bool is_strong = is_atomic(access.use) || operation.instruction->attributes.is_volatile;
        group.progress.has_polled_global_memory |=
            (is_strong || placed.is_probing()) && operation.has_used_result;
        group.progress.has_polled_strongly |= is_strong && operation.has_used_result;
    }
    unsigned lane_cost = 0;
    group.tell(MemoryAccess{access, operation, lane_cost});
    if (group.configuration.delays_acknowledgements) {
        lane_cost = slow_lane_weight;
        if (access.use == Use::write) {
            start_unacknowledged_writes(group, access);
        }
    }
    group.charge(wavefront, access.lanes, lane_cost);
}

} // namespace

void place_own_copies(const WorkGroup& group, const Wavefront& wavefront, const Region& region,
                      Access& access, std::uint64_t* positions) {
    const std::uint64_t* const offsets = access.offsets;
    if (region.space == isa::Space::private_memory) {
        const std::uint64_t stride = region.item_stride;
        std::uint64_t own = access.first_item * stride;
        for (std::size_t lane = 0, end = std::bit_width(access.lanes); lane < end; ++lane, own += stride) {
            positions[lane] = offsets[lane] + own;
        }
        return;
    }
    const std::uint64_t stride = region.member_stride;
    for_each_lane(access.lanes, [&](std::size_t lane) {
        positions[lane] = offsets[lane] + wavefront.members[lane] * stride;
    });
    // Listeners must see the members' copies as different bytes.
    access.offsets = positions;
    access.hull.end += (group.configuration.pack_size - 1) * stride;
    access.is_dense = false;
}

void perform_access(WorkGroup& group, Wavefront& wavefront, const Decoded& operation, Access& access) {
    Region& region = group.cluster.owner(access.peer).memory[access.array];
    Transfer transfer{{group, wavefront, operation, access, region, access.offsets}};
    std::array<std::uint64_t, most_lanes> own_positions;
    if (transfer.region.item_stride != 0 || transfer.region.member_stride != 0) {
        place_own_copies(group, wavefront, transfer.region, access, own_positions.data());
        transfer.positions = own_positions.data();
    }
    if (transfer.is_shared()) {
        announce(transfer);
    } else if (group.options.measures_reach && transfer.region.space == isa::Space::constant) {
        group.tell(ConstantRead{access});
    }
    const bool may_move_pointer = operation.may_move_pointer && transfer.region.allocation != nullptr;
    if (may_move_pointer) [[unlikely]] {
        publish_pointers(group, wavefront, operation, access.lanes);
    }
    if (is_atomic(access.use)) {
        perform_atomic(transfer);
    } else {
        with_type_of_size(operation.component_bytes, [&]<class T>(T /*tag*/) {
            if (access.use == Use::read) {
                transfer.load<T>();
            } else {
                transfer.store<T>();
            }
        });
    }
    if (may_move_pointer) [[unlikely]] {
        mark_foreign_pointers(group, wavefront, operation, access.lanes);
    }
}

} // namespace stagesim::sim::machine
