#include "sim/checks/products.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {

void ProductChecker::on(const SumsInFlight& event) {
    const Site product{event.product, "product"};
    const Site use{event.where.instruction, event.is_write ? "write" : "read"};
    const std::uint32_t item = event.where.lowest_item();
    log_.add(Kind::copy_race, product, use, [&] {
        return Description{
            .parties = {earlier(product, item), acting(use, item)},
            .message = fmt::format("the product on {} may still write its sums when {} {}s them on {}",
                                   launch_.line_name(product.instruction), name_of(item), use.role,
                                   launch_.line_name(use.instruction)),
            .explanation = "The sums belong to the tensor cores until the product is committed, and a "
                           "wgmma.wait_group has covered its commit group."};
    });
}

void ProductChecker::on(const UnfencedProduct& event) {
    const Site product{event.where.instruction, "unfenced product"};
    const Site write = event.writer ? Site{*event.writer, "write"} : product;
    const std::uint32_t item = event.where.lowest_item();
    log_.add(Kind::copy_race, write, product, [&] {
        const std::string since = event.writer ? fmt::format("since it wrote the product's registers on {}",
                                                             launch_.line_name(*event.writer))
                                               : "before it";
        return Description{.parties = {acting(product, item)},
                           .message =
                               fmt::format("{} starts the product on {}, with no wgmma.fence {}",
                                           name_of(item), launch_.line_name(product.instruction), since),
                           .explanation = "The tensor cores may read a register before an ordinary write to "
                                          "it has landed. Put a wgmma.fence before the first product, and "
                                          "after each change to its sums or to a fragment of A."};
    });
}

void ProductChecker::on(const WarpgroupDivergence& event) {
    if (log_.is_synchronization_broken()) {
        return;
    }
    const Site one{event.one.instruction, "function"};
    const Site other{event.other.instruction, "function"};
    log_.add(Kind::barrier_divergence, one, other, [&] {
        const std::string difference = one.instruction == other.instruction
                                           ? "has made other wgmma calls before it"
                                           : "is on " + launch_.line_name(other.instruction);
        return Description{
            .parties = {acting(one, event.one.lowest_item()), acting(other, event.other.lowest_item())},
            .message = fmt::format("{} makes the call on {}, but in the same warpgroup, {} {}",
                                   name_of(event.one.lowest_item()), launch_.line_name(one.instruction),
                                   item_name(event.other.lowest_item()), difference),
            .explanation = "All four warps of a warpgroup must execute the same wgmma instructions. Give the "
                           "branch a condition that all 128 threads share."};
    });
}

void ProductChecker::on(const PartialRegisterChange& event) {
    const Site site{event.where.instruction, "function"};
    const std::uint32_t item = event.where.lowest_item();
    log_.add(Kind::barrier_divergence, site, [&] {
        return Description{
            .parties = {acting(site, item)},
            .message = fmt::format("{} changes its number of registers, but not all of its warpgroup do",
                                   name_of(item)),
            .explanation =
                "All four warps must execute a setmaxnreg. Put it before the branch that picks one of them."};
    });
}

void ProductChecker::on(const RegisterShortage& event) {
    const Site site{event.where.instruction, "wait"};
    log_.add(Kind::deadlock, site, [&] {
        return Description{
            .parties = {acting(site, event.where.lowest_item())},
            .message =
                fmt::format("the warpgroups of {} ask for {} registers together, and it has at most {}",
                            group_name(), event.wanted, event.available),
            .explanation =
                "On a card, setmaxnreg.inc waits until other warpgroups have given up enough registers. "
                "Lower one of the counts."};
    });
}

} // namespace stagesim::sim::checks
