#include "sim/machine/replay/access_recorder.hpp"

#include "sim/machine/instructions/placed_access.hpp"
#include "sim/machine/replay/located_accesses.hpp"
#include "sim/machine/replay/moves.hpp"

namespace stagesim::sim::machine {
namespace {

std::span<const Slot> stored_values(const Decoded& access) {
    return std::span(access.operands).subspan(1);
}

bool is_tainted(const StepWriter& writer, std::span<const Slot> slots) {
    const Taints& taints = writer.wavefront().taints;
    return taints.any() &&
           std::ranges::any_of(slots, [&](Slot slot) { return (taints.lanes(slot) & writer.lanes()) != 0; });
}

} // namespace

AccessRecorder::AccessRecorder(StepWriter& writer, Openness openness)
    : arrays(writer.replay.group.launch.space.arrays().size()), writer_(writer), group_(writer.replay.group),
      openness_(openness) {
    writer_.recording.is_read.resize(arrays.size());
}

bool AccessRecorder::fit_together() const {
    return std::ranges::none_of(
        arrays, [](const ArrayUse& use) { return use.has_atomics_put_off && use.has_other_accesses; });
}

std::optional<unsigned> AccessRecorder::record(const Decoded& operation) {
    const Wavefront& wavefront = writer_.wavefront();
    const Slot pointer = operation.inputs[0];
    if (operation.may_move_pointer || is_tainted(writer_, {&pointer, 1})) {
        return std::nullopt;
    }
    const LaneMask lanes = writer_.lanes();
    std::optional<Access> access = locate_access(group_, wavefront, operation, lanes, offsets_.data());
    const bool is_in_bounds = access.has_value();
    const Region* const region = group_.memory.find(wavefront.registers.wide(pointer)[first_lane(lanes)]);
    // An open region may keep some lanes from an address that they must not use.
    if (!access && writer_.is_open && region != nullptr) {
        access = {region->position, use_of(*operation.instruction), operation.index, wavefront.first_item,
                  lanes};
    }
    if (!access || (writer_.is_open && operation.alignment > region->promised_alignment)) {
        return std::nullopt;
    }
    return region->allocation != nullptr ? record_global(operation, *access)
                                         : record_own(operation, *access, is_in_bounds);
}

std::optional<unsigned> AccessRecorder::record_global(const Decoded& operation, const Access& access) {
    const Region& region = group_.memory[access.array];
    const bool is_open = writer_.is_open;
    if (is_tainted(writer_, stored_values(operation)) ||
        (!is_open && access.use != Use::write && !is_written(region, access))) {
        return std::nullopt;
    }
    const bool has_fixed_address = !is_open && writer_.variation(operation.inputs[0]).is_fixed() &&
                                   writer_.variation(operation.bound_starts).is_fixed();
    if (region.space == isa::Space::constant && has_fixed_address && access.use == Use::read) {
        for (const Slot result : operation.results) {
            writer_.note_result(operation, result, {});
        }
        return 0;
    }
    ReplayNeeds needs;
    group_.tell(AccessRecorded{access, is_open ? Certainty::some_lanes : Certainty::anywhere, needs});
    const bool is_put_off = is_atomic(access.use) && !group_.configuration.is_sequential;
    const bool compares = operation.instruction->attributes.operation == isa::Operation::compare_exchange;
    if (needs.attention == Attention::interpretation ||
        (is_put_off && (operation.has_used_result || compares))) {
        return std::nullopt;
    }
    (is_put_off ? arrays[access.array].has_atomics_put_off : arrays[access.array].has_other_accesses) = true;
    if (access.use != Use::write) {
        writer_.recording.is_read[access.array] = true;
    }
    // What all work-groups read from one place is most likely the same for all.
    const bool is_likely_same = has_fixed_address && access.use == Use::read;
    add_located(operation, access, needs, is_likely_same ? Variation::by_group() : Variation::with_data(),
                is_put_off);
    return needs.lane_cost;
}

/// Stores to local memory cannot: two of them might meet.
bool AccessRecorder::may_go_anywhere(const Decoded& operation, const Access& access) {
    const Region& region = group_.memory[access.array];
    const bool could_race = region.space == isa::Space::local && access.use == Use::write;
    return (region.space != isa::Space::local || openness_.local_accesses) && !could_race &&
           !is_tainted(writer_, stored_values(operation)) &&
           (is_written_for_lanes(region, access, true) || group_.ignores_unwritten(operation));
}

std::optional<unsigned> AccessRecorder::record_own(const Decoded& operation, Access access,
                                                   bool is_in_bounds) {
    const Region& region = group_.memory[access.array];
    const bool is_local = region.space == isa::Space::local;
    const bool is_open = writer_.is_open;
    const Variation address =
        writer_.variation(operation.inputs[0]) | writer_.variation(operation.bound_starts);
    const bool is_anywhere = is_open ? !address.is_fixed() || !is_in_bounds
                                     : openness_.opens(address) && may_go_anywhere(operation, access);
    if ((is_open && is_local && !openness_.local_accesses) ||
        (is_open && is_anywhere && !may_go_anywhere(operation, access)) ||
        (!is_local && is_atomic(access.use))) {
        return std::nullopt;
    }
    if (!is_anywhere) {
        writer_.guard(operation.inputs[0]);
        for (const Slot start : operation.bound_starts) {
            writer_.guard(start);
        }
        if (region.member_stride != 0) {
            place_own_copies(group_, writer_.wavefront(), region, access, offsets_.data());
        }
    }
    if (!follow_written_bytes(operation, access, is_anywhere)) {
        return std::nullopt;
    }
    ReplayNeeds needs;
    if (is_local) {
        const Certainty of_lanes = is_open ? Certainty::some_lanes : Certainty::certain;
        group_.tell(AccessRecorded{access, is_anywhere ? Certainty::anywhere : of_lanes, needs});
    }
    Variation& contents = arrays[access.array].contents;
    const Variation choice = is_open || is_anywhere ? Variation::with_data() : Variation{};
    if (writes(access.use)) {
        contents = contents | writer_.variation(stored_values(operation)).in_every_lane() | choice;
    }
    if (needs.attention == Attention::interpretation) {
        return std::nullopt;
    }
    if (is_anywhere || is_atomic(access.use) || needs.attention == Attention::each_access) {
        add_located(operation, access, needs, contents | choice, false);
    } else if (!add_placed(operation, access, contents | choice)) {
        return std::nullopt;
    }
    return needs.lane_cost;
}

bool AccessRecorder::is_written_for_lanes(const Region& region, const Access& access,
                                          bool is_anywhere) const {
    if (region.space == isa::Space::local && !is_anywhere) {
        return is_written(region, access);
    }
    bool is_whole = true;
    for (const unsigned lane : EachLane(region.unwritten_count == 0 ? 0 : access.lanes)) {
        const std::uint64_t own = (access.first_item + lane) * region.item_stride +
                                  writer_.wavefront().members[lane] * region.member_stride;
        const ByteRange bytes = is_anywhere
                                    ? ByteRange{region.skew, region.bytes}
                                    : ByteRange{access.offsets[lane], access.offsets[lane] + access.bytes};
        is_whole = is_whole && is_written(region, {own + bytes.begin, own + bytes.end});
    }
    return is_whole;
}

/// Returns whether the access finds the same bytes unwritten in every replay.
bool AccessRecorder::follow_written_bytes(const Decoded& operation, const Access& access, bool is_anywhere) {
    const Region& region = group_.memory[access.array];
    ByteRange& maybe_written = arrays[access.array].maybe_written;
    const ByteRange hull = is_anywhere ? ByteRange{0, ~std::uint64_t{0}} : access.hull;
    const bool meets_unwritten =
        (is_anywhere || writer_.is_open) && !is_written_for_lanes(region, access, is_anywhere);
    const bool may_read_unwritten =
        access.use != Use::write && (meets_unwritten || maybe_written.overlaps(hull));
    if (meets_unwritten && writes(access.use)) {
        maybe_written.include(hull);
    }
    return !may_read_unwritten || group_.ignores_unwritten(operation);
}

void AccessRecorder::add_located(const Decoded& operation, const Access& access, const ReplayNeeds& needs,
                                 Variation results, bool is_put_off) {
    for (const auto* slots : {&operation.operands, &operation.bound_starts}) {
        for (const Slot slot : *slots) {
            writer_.store(slot);
        }
    }
    writer_.add(LocatedAccess{&writer_.wavefront(), &operation, writer_.mask(), access.array, needs.epoch,
                              needs.attention == Attention::each_access, is_put_off});
    for (const Slot result : operation.results) {
        writer_.note_result(operation, result, results);
    }
}

/// For values that lie in memory as they do in a register.
void AccessRecorder::add_row(const Decoded& operation, Slot value, std::byte* row, Variation results) {
    const LaneMask lanes = writer_.lanes();
    if (operation.is_used_at_once) {
        writer_.known(value) = {.variation = results.in(lanes), .in_memory = row};
    } else if (!operation.results.empty()) {
        writer_.compute(operation, value, results, copying_loop(value.is_wide), {row});
    } else if (writer_.is_open || lanes != first_lanes(lanes_to_cover(lanes))) {
        writer_.add_loop(blending_loop(value.is_wide), row, {writer_.input(value), writer_.mask()});
    } else if (!operation.takes_last_result || !writer_.redirect_last_result(value, row)) {
        writer_.add_loop(copying_loop(value.is_wide), row, {writer_.input(value)});
    }
}

/// For a load or a store whose addresses are fixed.
bool AccessRecorder::add_placed(const Decoded& operation, const Access& access, Variation results) {
    const Region& region = group_.memory[access.array];
    const bool is_private = region.space == isa::Space::private_memory;
    const PrivateMemory::Array& interleaved = writer_.replay.private_memory[access.array];
    const unsigned bytes = operation.component_bytes;
    if (is_private && !interleaved.keeps_together(access.offset_bits, bytes)) {
        return false;
    }
    const std::span values =
        access.use == Use::read ? std::span(operation.results) : stored_values(operation);
    for (std::size_t component = 0; component < values.size(); ++component) {
        const Slot value = values[component];
        if (access.use == Use::read && results.is_fixed()) {
            writer_.note_result(operation, value, {});
            continue;
        }
        const auto position_of = [&](unsigned lane) {
            const std::uint64_t offset = access.offsets[lane] + component * bytes;
            return is_private ? interleaved.position(offset, lane) : offset;
        };
        // Places count from the first lane's, so that many accesses share them.
        const std::uint64_t first = position_of(first_lane(access.lanes));
        std::byte* const base = (is_private ? interleaved.data_of(writer_.wavefront()) : region.data) + first;
        const bool is_row = is_private ? access.hull.end - access.hull.begin == access.bytes &&
                                             bytes == 1U << interleaved.word_shift
                                       : access.is_dense && access.bytes == bytes && first % bytes == 0;
        if (is_row && bytes >= sizeof(std::uint32_t)) {
            add_row(operation, value, base - std::size_t{first_lane(access.lanes)} * bytes, results);
            continue;
        }
        Places places{};
        for_each_lane(access.lanes, [&](unsigned lane) {
            places[lane] = static_cast<std::int32_t>(position_of(lane) - first);
        });
        if (access.use == Use::read) {
            const LaneLoop loop = loading_loop(places, access.lanes, bytes);
            writer_.compute(operation, value, results, loop, {base, writer_.pool.keep(places)});
        } else {
            const LaneLoop loop = storing_loop(places, access.lanes, bytes, writer_.is_open);
            writer_.add_loop(loop, base, {writer_.input(value), writer_.pool.keep(places), writer_.mask()});
        }
    }
    return true;
}

} // namespace stagesim::sim::machine
