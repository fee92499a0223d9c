#include "sim/checks/addresses.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::checks {
namespace {

Site site_of(const AddressUse& touch) {
    if (touch.purpose == AddressUse::Purpose::mbarrier) {
        return {touch.instruction, "use"};
    }
    return {touch.instruction, touch.purpose == AddressUse::Purpose::write ? "write" : "read"};
}

std::string_view verb_of(const AddressUse& touch) {
    if (touch.purpose == AddressUse::Purpose::mbarrier) {
        return "touches";
    }
    return touch.purpose == AddressUse::Purpose::write ? "writes" : "reads";
}

std::string_view part_name(isa::Bound::Kind kind) {
    switch (kind) {
    case isa::Bound::Kind::row:
        return "row";
    case isa::Bound::Kind::member:
        return "member array";
    case isa::Bound::Kind::vector:
        break;
    }
    return "vector";
}

/// The index, within its part, of the first element that an access should not touch.
std::int64_t index_outside(const BoundBroken& event) {
    const auto distance = static_cast<std::int64_t>(event.touch.address - event.start);
    const std::int64_t element_bytes = event.bound.element_bytes;
    if (distance < 0) {
        return (distance - element_bytes + 1) / element_bytes;
    }
    return std::max(distance, static_cast<std::int64_t>(event.bound.bytes)) / element_bytes;
}

} // namespace

std::string AddressChecker::action(const AddressUse& touch) const {
    return fmt::format("{} {} {}", name_of(touch.actor), verb_of(touch), launch_.element_name(touch.address));
}

Kind AddressChecker::kind_outside(std::uint64_t address) const {
    // Linux maps nothing this low, so such an address is a null pointer with an index.
    constexpr std::uint64_t lowest_host_address = 1U << 22;
    if (launch_.invocation.memory->was_freed(address)) {
        return Kind::use_after_free;
    }
    const bool is_of_host = launch_.invocation.has_host && address >= lowest_host_address &&
                            isa::array_of(address) >= isa::first_host_stretch &&
                            launch_.space.find(address) == nullptr;
    return is_of_host ? Kind::invalid_pointer : Kind::out_of_bounds;
}

Description AddressChecker::describe_stray(const AddressUse& touch, const std::string& deed) const {
    const Kind kind = kind_outside(touch.address);
    if (kind == Kind::use_after_free) {
        return describe(
            touch, deed + ", in a buffer that has been freed",
            "A device may have given that memory to another buffer. Free it only after its last use, and "
            "renew the pointers to it that other buffers hold.");
    }
    if (kind == Kind::invalid_pointer) {
        return describe(
            touch, deed + ", which is in the host's memory",
            "A kernel reaches only device, managed and pinned memory. Copy the data to the device, and "
            "pass that address. Copying a struct does not copy what its pointers lead to.");
    }
    return describe(
        touch, deed + ", which lies in no array",
        isa::array_of(touch.address) >= isa::first_allocation
            ? "The pointer is null, or was not derived from a buffer or an array."
            : fmt::format(
                  "The pointer leads into the {} or private memory of another {} or launch, or was not "
                  "derived from an array. Such memory ends with its {}: pass data on in global memory.",
                  launch_.space_word(isa::Space::local), launch_.group_word(), launch_.group_word()));
}

std::string AddressChecker::alignment_attribute(std::uint64_t alignment) const {
    if (launch_.program.files.empty() || !launch_.program.files.front().path.ends_with(".cl")) {
        return fmt::format("alignas({})", alignment);
    }
    return fmt::format("__attribute__((aligned({})))", alignment);
}

Description AddressChecker::describe(const AddressUse& touch, std::string message,
                                     std::string explanation) const {
    return {{acting(site_of(touch), touch.actor)}, touch.address, std::move(message), std::move(explanation)};
}

void AddressChecker::on(const OutOfBounds& event) {
    const AddressUse& touch = event.touch;
    log_.add(kind_outside(touch.address), site_of(touch), [&] {
        const std::string deed = fmt::format("{} {} {} bytes at {}", name_of(touch.actor), verb_of(touch),
                                             touch.bytes, launch_.element_name(touch.address));
        const launch::BoundArray* array = launch_.space.find(touch.address);
        if (array == nullptr) {
            return describe_stray(touch, deed);
        }
        const auto bytes = static_cast<std::uint64_t>(std::max<std::int64_t>(array->bytes - array->start, 0));
        return describe(
            touch,
            fmt::format("{}, but {} has {} elements ({} bytes)", deed, array->declaration->name,
                        bytes / std::max(array->declaration->element.bytes, 1U), bytes),
            "On a device this touches whatever lies next to the array. Guard the index, or make the array "
            "larger. Here the write is dropped, and the read gives 0.");
    });
}

void AddressChecker::on(const BoundBroken& event) {
    const AddressUse& touch = event.touch;
    log_.add(Kind::out_of_bounds, site_of(touch), [&] {
        const std::string_view part = part_name(event.bound.kind);
        return describe(
            touch,
            fmt::format("{} {} index {} of a {} in {}, but that {} has {} elements", name_of(touch.actor),
                        verb_of(touch), index_outside(event), part,
                        launch_.space.find(touch.address)->declaration->name, part,
                        event.bound.bytes / event.bound.element_bytes),
            fmt::format("A {} has bounds of its own, and on a device this touches whatever lies next to it. "
                        "Guard the index{}. Here the write is dropped, and the read gives 0.",
                        part,
                        event.bound.kind == isa::Bound::Kind::row
                            ? ", or use a pointer to an element to run through several rows"
                            : ""));
    });
}

void AddressChecker::on(const DeadArray& event) {
    const AddressUse& touch = event.touch;
    log_.add(Kind::out_of_bounds, site_of(touch), [&] {
        return describe(touch,
                        fmt::format("{} after the end of the function or the braces in which {} is declared",
                                    action(touch), launch_.space.find(touch.address)->declaration->name),
                        "A private variable ends there, and a device reuses its memory. Declare it where it "
                        "outlives the pointer, or pass on its value.");
    });
}

void AddressChecker::on(const Misaligned& event) {
    const AddressUse& touch = event.touch;
    log_.add(Kind::misaligned_access, site_of(touch), [&] {
        const isa::Array& array = *launch_.space.find(touch.address)->declaration;
        const std::int64_t byte = isa::offset_of(event.vector.value_or(touch.address)) - array.skew;
        const std::string place =
            fmt::format("{}{} at byte {}", action(touch), event.vector ? " in a vector or struct" : "", byte);
        const std::string need =
            fmt::format("{} needs an address aligned to {} bytes.",
                        event.vector ? "The whole of it" : "This access", event.alignment);
        if (const std::uint64_t skew = array.skew % event.alignment; skew != 0) {
            return describe(
                touch,
                fmt::format("{}, but {} itself starts {} bytes past a multiple of {}", place, array.name,
                            skew, event.alignment),
                fmt::format("{} Arrays in {} memory lie in the order of their declarations, each at its own "
                            "alignment. Declare {} with {}.",
                            need, launch_.space_word(array.space), array.name,
                            alignment_attribute(event.alignment)));
        }
        return describe(touch, fmt::format("{}, which is not a multiple of {}", place, event.alignment),
                        fmt::format("{} Pad the rows to such a multiple, or use narrower accesses{}.", need,
                                    launch_.is_cuda() ? "" : ", such as vloadN and vstoreN"));
    });
}

void AddressChecker::on(const AlignedByLuck& event) {
    const AddressUse& touch = event.touch;
    const auto describe_luck = [&] {
        const isa::Array& array = *launch_.space.find(touch.address)->declaration;
        return describe(
            touch,
            fmt::format("{} with an alignment of {} bytes, but {} promises only {}", action(touch),
                        event.alignment, array.name, array.alignment),
            fmt::format("This works only because of where {} happens to lie, and may fail once another "
                        "variable is put before it. Declare it with {}.",
                        array.name, alignment_attribute(event.alignment)));
    };
    log_.add(Kind::lucky_alignment, site_of(touch), describe_luck, event.lanes);
}

void AddressChecker::on(const ConstantWrite& event) {
    const AddressUse& touch = event.touch;
    log_.add(Kind::constant_write, site_of(touch), [&] {
        return describe(touch, action(touch) + ", which is constant",
                        "A kernel cannot change constant memory. Pass the array in global memory instead.");
    });
}

} // namespace stagesim::sim::checks
