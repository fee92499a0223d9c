#include "sim/checks/addresses.hpp"

#include <fmt/format.h>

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

} // namespace

Description AddressChecker::describe(const AddressUse& touch, std::string message,
                                     std::string explanation) const {
    return {{acting(site_of(touch), touch.actor)}, touch.address, std::move(message), std::move(explanation)};
}

void AddressChecker::on(const OutOfBounds& event) {
    const AddressUse& touch = event.touch;
    log_.add(Kind::out_of_bounds, site_of(touch), [&] {
        const std::string action = fmt::format("{} {} {} bytes at {}", name_of(touch.actor), verb_of(touch),
                                               touch.bytes, launch_.element_name(touch.address));
        const launch::BoundArray* array = launch_.space.find(touch.address);
        if (array == nullptr) {
            const isa::ArrayId number = isa::array_of(touch.address);
            const bool was_allocation = number >= isa::first_allocation && number <= isa::last_allocation;
            return describe(
                touch, action + ", which lies in no array",
                was_allocation
                    ? "The pointer's buffer has been freed, or the pointer was not derived from a buffer."
                    : "The pointer is null, or was not derived from a buffer or an array.");
        }
        const auto bytes = static_cast<std::uint64_t>(std::max<std::int64_t>(array->bytes - array->start, 0));
        return describe(
            touch,
            fmt::format("{}, but {} has {} elements ({} bytes)", action, array->declaration->name,
                        bytes / std::max(array->declaration->element.bytes, 1U), bytes),
            "On a device this touches whatever lies next to the array. Guard the index, or make the array "
            "larger. Here the write is dropped, and the read gives 0.");
    });
}

void AddressChecker::on(const Misaligned& event) {
    const AddressUse& touch = event.touch;
    log_.add(Kind::misaligned_access, site_of(touch), [&] {
        return describe(
            touch,
            fmt::format("{} {} {} at byte {}, which is not a multiple of {}", name_of(touch.actor),
                        verb_of(touch), launch_.element_name(touch.address), isa::offset_of(touch.address),
                        event.alignment),
            fmt::format("This access needs an address aligned to {} bytes. Pad the rows to such a multiple, "
                        "or use narrower accesses{}.",
                        event.alignment, launch_.is_cuda() ? "" : ", such as vloadN and vstoreN"));
    });
}

void AddressChecker::on(const ConstantWrite& event) {
    const AddressUse& touch = event.touch;
    log_.add(Kind::constant_write, site_of(touch), [&] {
        return describe(touch,
                        fmt::format("{} writes {}, which is constant", name_of(touch.actor),
                                    launch_.element_name(touch.address)),
                        "A kernel cannot change constant memory. Pass the array in global memory instead.");
    });
}

} // namespace stagesim::sim::checks
