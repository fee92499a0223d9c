#include "sim/checks/divergence.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {

Site DivergenceChecker::site_of(std::uint32_t instruction) const {
    const isa::Opcode opcode = launch_.instructions[instruction]->opcode;
    if (opcode == isa::Opcode::group_copy) {
        return {instruction, "copy"};
    }
    if (isa::info(opcode).unit == isa::Unit::cross_lane) {
        return {instruction, "function"};
    }
    return {instruction, isa::info(opcode).unit == isa::Unit::copy ? "wait" : "barrier"};
}

Site DivergenceChecker::site_of(const Arrivals& arrivals) const {
    return site_of(group_.code.operations[arrivals.position].index);
}

Kind DivergenceChecker::kind_at(const Site& site) const {
    const bool is_copy_function =
        isa::info(launch_.instructions[site.instruction]->opcode).unit == isa::Unit::copy;
    return is_copy_function ? Kind::copy_divergence : Kind::barrier_divergence;
}

/// Words that say where one of the missing work-items is.
std::string DivergenceChecker::absence(std::span<const Arrivals> instances) const {
    if (instances.size() == 1) {
        const auto left = std::ranges::find_if(group_.wavefronts, [](const Wavefront& wavefront) {
            return wavefront.live != wavefront.existing;
        });
        return item_name(left->first_item + first_lane(left->existing & ~left->live)) +
               " has left the kernel";
    }
    const Site earliest = site_of(instances[0]);
    const Site other = site_of(instances[1]);
    const std::string who = item_name(instances[1].first_item);
    if (earliest.instruction == other.instruction) {
        return who + " reaches it in another pass of the loop";
    }
    if (launch_.line_key(earliest.instruction) == launch_.line_key(other.instruction)) {
        return who + " reaches that line by another path";
    }
    return fmt::format("{} is at the {} on {}", who, other.role, launch_.line_name(other.instruction));
}

void DivergenceChecker::on(const Divergence& event) {
    if (log_.is_synchronization_broken()) {
        return;
    }
    const Site site = site_of(event.instances.front());
    log_.add(kind_at(site), site, [&] {
        Description description{
            .message =
                fmt::format("only {} of the {} of {} reach the {} on {}; {}", event.instances.front().count,
                            launch_.item_count(group_.size().count()), group_name(), site.role,
                            launch_.line_name(site.instruction), absence(event.instances)),
            .explanation =
                fmt::format("If one {} makes this call, all of its {} must, on the same path and in the same "
                            "pass of each loop. Move it out of the branch, or give the branch a condition "
                            "that they all share.",
                            launch_.item_word(), launch_.group_word())};
        for (const Arrivals& arrivals : event.instances) {
            description.further_sites.push_back(site_of(arrivals));
        }
        for (const Arrivals& arrivals :
             event.instances.first(std::min<std::size_t>(event.instances.size(), 2))) {
            description.parties.push_back(acting(site_of(arrivals), arrivals.first_item));
        }
        return description;
    });
}

void DivergenceChecker::on(const GridDivergence& event) {
    if (log_.is_synchronization_broken()) {
        return;
    }
    const Site site{event.instruction, "barrier"};
    log_.add(Kind::barrier_divergence, site, [&] {
        std::string absent = item_name(0);
        if (event.ended_groups != 0) {
            absent = launch_.group_name(event.first_ended_group);
            absent += event.ended_groups > 1 ? fmt::format(" and {} more", event.ended_groups - 1) : "";
        }
        return Description{
            .parties = {earlier(site)},
            .message = fmt::format("{} waits at the grid barrier on {}, but {} {} left the kernel",
                                   group_name(), launch_.line_name(event.instruction), absent,
                                   event.ended_groups > 1 ? "have" : "has"),
            .explanation =
                fmt::format("Every {} of the launch must make this call equally often, or a card hangs. "
                            "Guard the work and not the barrier, and give its loop a count that all share.",
                            launch_.item_word())};
    });
}

void DivergenceChecker::on(const UnequalArguments& event) {
    if (log_.is_synchronization_broken()) {
        return;
    }
    const Site site = site_of(event.instruction);
    const isa::Family family = isa::family_of(launch_.instructions[event.instruction]->opcode);
    const bool is_within_wavefront = family == isa::Family::lane_function || family == isa::Family::matrix;
    log_.add(kind_at(site), site, [&] {
        return Description{
            .parties = {acting(site, event.one), acting(site, event.other)},
            .message = fmt::format("{} and {} pass different arguments to the {}", item_name(event.one),
                                   name_of(event.other), site.role),
            .explanation = fmt::format(
                "The whole {0} makes this call as one, so every {1} must pass the same arguments, "
                "and none that depends on the {1}.",
                is_within_wavefront ? launch_.wavefront_word() : launch_.group_word(), launch_.item_word())};
    });
}

void DivergenceChecker::on(const NamedBarrierMisuse& event) {
    const Site site{event.instruction, "barrier"};
    log_.add(Kind::barrier_divergence, site, [&] {
        return Description{
            .parties = {acting(site, event.item)},
            .message = fmt::format("{} comes to barrier {} with a count of {}", name_of(event.item),
                                   event.name, event.count),
            .explanation =
                fmt::format("Barriers are named 0 to {}, and a whole warp must name the same "
                            "one. The count must be a multiple of {}, and the same for all that take part.",
                            NamedBarriers::count - 1, group_.configuration.wavefront_width)};
    });
}

std::string DivergenceChecker::absence(const WavefrontDivergence& event) const {
    const LanesAt& first = event.arrivals.front();
    if (event.exited != 0) {
        return item_name(first.first_item + first_lane(event.exited)) + " has left the kernel";
    }
    const LanesAt& other = event.arrivals[1];
    const std::string who = item_name(other.lowest_item());
    if (other.instruction == first.instruction) {
        return who + " makes it in another pass of the loop";
    }
    return fmt::format("{} makes another such call, on {}", who, launch_.line_name(other.instruction));
}

void DivergenceChecker::on(const WavefrontDivergence& event) {
    if (log_.is_synchronization_broken()) {
        return;
    }
    const LanesAt& first = event.arrivals.front();
    const bool is_barrier =
        isa::info(launch_.instructions[first.instruction]->opcode).unit == isa::Unit::barrier;
    const Site site{first.instruction, is_barrier ? "barrier" : "function"};
    log_.add(Kind::barrier_divergence, site, [&] {
        Description description{
            .parties = {acting(site, first.lowest_item())},
            .message =
                fmt::format("{} makes the call on {}, but in the same {}, {}", name_of(first.lowest_item()),
                            launch_.line_name(first.instruction), launch_.wavefront_word(), absence(event)),
            .explanation =
                fmt::format("All {}s of a {} must make this very call together. Move it out of the branch.",
                            launch_.item_word(), launch_.wavefront_word())};
        for (const LanesAt& others : event.arrivals) {
            description.further_sites.push_back({others.instruction, site.role});
        }
        return description;
    });
}

void DivergenceChecker::on(const InvalidShuffleWidth& event) {
    const Site site{event.instruction, "shuffle"};
    log_.add(Kind::shuffle_mask, site, [&] {
        return Description{
            .parties = {acting(site, event.item)},
            .message = fmt::format("{} shuffles with a width of {}", name_of(event.item), event.width),
            .explanation =
                fmt::format("The width must be a power of two, and at most the size of a {}. Shuffle "
                            "over the next such width, and let the spare lanes bring a neutral value.",
                            launch_.wavefront_word())};
    });
}

} // namespace stagesim::sim::checks
