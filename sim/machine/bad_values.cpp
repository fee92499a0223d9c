#include "sim/machine/instructions.hpp"

#include <fmt/format.h>

// Findings about addresses and values, whichever instruction meets them.
namespace stagesim::sim::machine {
namespace {

std::string actor_name(const WorkGroup& group, checks::Actor actor) {
    return actor < checks::actors::whole_group ? group.item_name(actor)
                                               : group.subject.group_name(group.number);
}

std::string_view verb_of(std::string_view role) {
    if (role == "read") {
        return "reads";
    }
    return role == "write" ? "writes" : "touches";
}

checks::Description describe_unwritten(const WorkGroup& group, checks::Actor actor, const Taint& taint,
                                       std::string_view use) {
    const isa::Instruction& origin = *group.subject.instructions[taint.origin];
    const std::string who = actor_name(group, actor);
    if (origin.opcode == isa::Opcode::undefined) {
        const std::string& name = group.subject.program.registers[origin.results[0].id()].name;
        return {fmt::format("{} uses {} before giving it a value, and it {}", who,
                            name.empty() ? "a variable" : fmt::format("'{}'", name), use),
                "A variable holds leftovers until it is assigned. Give it a value on every path."};
    }
    const std::string element = group.subject.element_name(taint.source);
    const std::uint32_t line = group.subject.line(taint.origin);
    return {taint.reload ? fmt::format("line {} reads {}, which nothing wrote, and in {} the value {}", line,
                                       element, who, use)
                         : fmt::format("{} reads {} on line {}, which nothing wrote, and the value {}", who,
                                       element, line, use),
            "Local and private memory hold leftovers until they are written. Write every element that is "
            "used, or keep "
            "the unwritten ones out of the result."};
}

bool is_padding(const isa::Array& array, std::uint64_t offset) {
    const isa::ElementType& element = array.element;
    return !element.fields.empty() && std::ranges::none_of(element.fields, [&](const isa::Field& field) {
        return offset % element.bytes - field.offset < isa::size_of(field.type);
    });
}

} // namespace

Taint taint_at(const WorkGroup& group, const Region& region, std::uint64_t position, unsigned bytes,
               Taint first_read) {
    Taint taint = first_read;
    const std::uint64_t bits = region.unwritten_bits(position, bytes);
    if (const auto stored = group.stored_taints.find(region.data + position);
        bits != 0 && stored != group.stored_taints.end()) {
        taint = stored->second;
        taint.reload = first_read.origin;
    }
    taint.bits = bits;
    return taint;
}

bool reaches_field(const checks::Subject& subject, isa::ArrayId array, std::uint64_t offset,
                   const Taint& taint) {
    // Where a variable's bit-fields leave some bits of a byte over, those are padding too.
    const isa::Instruction& origin = *subject.instructions[taint.origin];
    const bool is_variable =
        origin.opcode == isa::Opcode::undefined || origin.attributes.space == isa::Space::private_memory;
    const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof taint.bits>>(taint.bits);
    for (std::size_t byte = 0; byte < bytes.size(); ++byte) {
        const bool counts =
            is_variable ? bytes[byte] == std::numeric_limits<std::uint8_t>::max() : bytes[byte] != 0;
        if (counts && !is_padding(subject.program.arrays[array], offset + byte)) {
            return true;
        }
    }
    return false;
}

void make_up_result(Wavefront& wavefront, const decoding::Decoded& operation, std::size_t position,
                    unsigned lane, std::uint64_t bits) {
    const isa::Type type = operation.instruction->results[position].type;
    wavefront.registers.set(operation.results[position], lane, bits);
    wavefront.taints.set(operation.results[position], lane,
                         {.bits = isa::value_mask(type), .origin = operation.index, .is_reported = true});
}

void report_unwritten(WorkGroup& group, std::uint32_t instruction, checks::Actor actor, const Taint& taint,
                      std::string_view use) {
    if (taint.is_reported) {
        return;
    }
    if (isa::info(group.subject.instructions[taint.origin]->opcode).unit != isa::Unit::cross_lane) {
        group.log.add(checks::Kind::uninitialized_read, {taint.origin, "read"}, {instruction, "use"}, [&] {
            checks::Description description = describe_unwritten(group, actor, taint, use);
            if (taint.reload) {
                description.further_sites.push_back({*taint.reload, "read"});
            }
            return description;
        });
        return;
    }
    group.log.add(checks::Kind::shuffle_mask, {taint.origin, "shuffle"}, {instruction, "use"}, [&] {
        return checks::Description{
            fmt::format("{} uses a value shuffled from lane {}, which took no part in the shuffle, and it {}",
                        actor_name(group, actor), taint.source, use),
            "A shuffle from a lane that is outside the mask, or has exited, gives an undefined value. Let "
            "that lane take part, or discard the result."};
    });
}

void require_written(WorkGroup& group, const Wavefront& wavefront, const decoding::Decoded& operation,
                     decoding::Slot slot, LaneMask lanes, std::string_view use) {
    for (const unsigned lane : EachLane(lanes & wavefront.taints.lanes(slot))) {
        report_unwritten(group, operation.index, wavefront.first_item + lane,
                         wavefront.taints.get(slot, lane), use);
    }
}

void report_out_of_bounds(WorkGroup& group, checks::Site site, checks::Actor actor, std::uint64_t address,
                          std::uint64_t bytes) {
    group.log.add(checks::Kind::out_of_bounds, site, [&] {
        const std::string deed = fmt::format("{} {} {} bytes at {}", actor_name(group, actor),
                                             verb_of(site.role), bytes, group.subject.element_name(address));
        const Region* region = group.memory.find(isa::array_of(address));
        if (region == nullptr) {
            return checks::Description{deed + ", which lies in no array",
                                       "The pointer is null, or was not derived from a buffer or an array."};
        }
        const isa::Array& array = group.subject.program.arrays[isa::array_of(address)];
        return checks::Description{
            fmt::format("{}, but {} has {} elements ({} bytes)", deed, array.name,
                        region->bytes / std::max(array.element.bytes, 1U), region->bytes),
            "On a device this touches whatever lies next to the array. Guard the index, or make the array "
            "larger. Here the write is dropped, and the read gives 0."};
    });
}

void report_misaligned(WorkGroup& group, checks::Site site, checks::Actor actor, std::uint64_t address,
                       std::uint64_t alignment) {
    group.log.add(checks::Kind::misaligned_access, site, [&] {
        return checks::Description{
            fmt::format("{} {} {} at byte {}, which is not a multiple of {}", actor_name(group, actor),
                        verb_of(site.role), group.subject.element_name(address), isa::offset_of(address),
                        alignment),
            fmt::format("This access needs an address aligned to {} bytes. Pad the rows to such a multiple, "
                        "or use narrower accesses{}.",
                        alignment, group.subject.is_cuda() ? "" : ", such as vloadN and vstoreN")};
    });
}

} // namespace stagesim::sim::machine
