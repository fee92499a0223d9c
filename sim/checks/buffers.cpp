#include "sim/checks/buffers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::checks {
namespace {

Permission permission_of(const launch::BoundArray& array) {
    return array.allocation != nullptr ? array.allocation->permission : Permission::read_write;
}

/// The bytes of a local array's memory that lie before its first element.
std::uint64_t lead_of(const launch::BoundArray& array) {
    return array.allocation == nullptr ? array.start : 0;
}

/// Whether a larger array could hold this offset. Beyond that an index is negative, or has wrapped around.
bool could_be_held(const launch::BoundArray& array, std::int64_t offset) {
    constexpr std::int64_t most_local_bytes = 1 << 20;
    constexpr std::int64_t most_elements = std::int64_t{1} << 31;
    const std::int64_t element_bytes = std::max(array.declaration->element.bytes, 1U);
    return offset >= static_cast<std::int64_t>(lead_of(array)) &&
           (array.space == isa::Space::local ? offset < most_local_bytes
                                             : offset / element_bytes < most_elements);
}

} // namespace

BufferChecker::BufferChecker(CheckerContext& context)
    : Checker(context), measures_reach_(group_.options.measures_reach),
      is_needed_(measures_reach_ || std::ranges::any_of(launch_.space.arrays(), [](const auto& array) {
                     return permission_of(array) != Permission::read_write;
                 })) {}

void BufferChecker::note_access(const Access& access) {
    const launch::BoundArray& array = launch_.space[access.array];
    const auto touch_of = [&](unsigned lane, std::uint64_t offset, AddressUse::Purpose purpose) {
        return AddressUse{access.instruction, access.first_item + lane, purpose, array.base + offset,
                          access.bytes};
    };
    if (permission_of(array) != Permission::read_write) {
        const unsigned lane = first_lane(access.lanes);
        const bool is_update =
            access.use == Use::atomic_write &&
            launch_.instructions[access.instruction]->attributes.operation != isa::Operation::store;
        const bool counts_as_read = is_update && permission_of(array) == Permission::write_only;
        check_permission(access.array,
                         touch_of(lane, access.offsets[lane],
                                  counts_as_read ? AddressUse::Purpose::read : purpose_of(access.use)),
                         std::popcount(access.lanes));
    }
    if (!measures_reach_) {
        return;
    }
    // In a pack, the offsets of a local array run on through the copies of the further work-groups.
    const unsigned pack_size = group_.configuration.pack_size;
    const std::uint64_t end =
        access.hull.end -
        (array.space == isa::Space::local ? (pack_size - 1) * member_stride(array.bytes) : 0);
    if (end - lead_of(array) > context_.gathered.reach.entry(access.instruction, access.array).end) {
        unsigned lane = most_lanes - 1 - std::countl_zero(access.lanes);
        for (const unsigned other : EachLane(access.is_dense ? 0 : access.lanes)) {
            lane = access.offsets[other] > access.offsets[lane] ? other : lane;
        }
        note_reach(access.array, touch_of(lane, end - access.bytes, purpose_of(access.use)));
    }
}

void BufferChecker::on(const AccessRecorded& event) {
    const Access& access = event.access;
    const Permission permission = permission_of(launch_.space[access.array]);
    const bool is_permitted =
        permission == Permission::read_write ||
        (permission == Permission::read_only ? !writes(access.use) : access.use == Use::write);
    const bool may_reach_further = measures_reach_ && event.certainty != Certainty::certain;
    // A replayed copy does not tell who started it.
    if (!is_permitted || (may_reach_further && !isa::is_access(*launch_.instructions[access.instruction]))) {
        event.needs.ask_for(Attention::interpretation);
    } else if (may_reach_further) {
        event.needs.ask_for(Attention::each_access);
    }
}

void BufferChecker::on(const OperationStarted& event) {
    if (is_needed_ && event.operation.is_copy()) {
        note_copy(event.operation, event.operation.source, AddressUse::Purpose::read);
        note_copy(event.operation, event.operation.destination, AddressUse::Purpose::write);
    }
}

void BufferChecker::note_copy(const Operation& copy, const Operation::Side& side,
                              AddressUse::Purpose purpose) {
    for (const Pieces& run : side.footprint) {
        if (!run.is_empty()) {
            const std::uint64_t base = launch_.space[run.array].base;
            check_permission(run.array,
                             {copy.instruction, copy.starter, purpose, base + run.offset, run.bytes}, 1);
            note_reach(run.array, {copy.instruction, copy.starter, purpose,
                                   base + run.offset_of(run.count - 1), run.bytes});
        }
    }
}

void BufferChecker::on(const MbarrierInitialized& event) {
    const MbarrierCall& call = event.call;
    note_reach(
        launch_.space.position_of(call.address),
        {call.instruction, call.item, AddressUse::Purpose::write, call.address, Mbarriers::object_bytes});
}

void BufferChecker::on(const OutOfBounds& event) {
    const isa::ArrayId array = launch_.space.position_of(event.touch.address);
    if (array != launch::AddressSpace::none &&
        could_be_held(launch_.space[array], isa::offset_of(event.touch.address))) {
        note_reach(array, event.touch);
    }
}

void BufferChecker::note_reach(isa::ArrayId array, const AddressUse& touch) {
    if (!measures_reach_) {
        return;
    }
    const std::uint64_t end = isa::offset_of(touch.address) + touch.bytes - lead_of(launch_.space[array]);
    if (Reach& known = context_.gathered.reach.entry(touch.instruction, array); end > known.end) {
        known = {array,           end,         touch.instruction,
                 group_.number(), touch.actor, touch.purpose != AddressUse::Purpose::read};
    }
}

void BufferChecker::check_permission(isa::ArrayId array, const AddressUse& touch, std::uint64_t count) {
    const bool is_write = touch.purpose == AddressUse::Purpose::write;
    if (permission_of(launch_.space[array]) != (is_write ? Permission::read_only : Permission::write_only)) {
        return;
    }
    const Site site{touch.instruction, is_write ? "write" : "read"};
    const auto describe = [&] {
        return Description{
            .parties = {acting(site, touch.actor)},
            .address = touch.address,
            .message =
                fmt::format("{} {}s {}, which is {}", name_of(touch.actor), site.role,
                            launch_.element_name(touch.address), is_write ? "read-only" : "write-only"),
            .explanation = fmt::format(
                "The buffer is marked {}, so a kernel's {} of it is undefined. Remove the {}, or the mark.",
                is_write ? "ro" : "wo", site.role, site.role)};
    };
    log_.add(is_write ? Kind::constant_write : Kind::write_only_read, site, describe, count);
}

} // namespace stagesim::sim::checks
