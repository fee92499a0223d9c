#include "sim/checks/values.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stagesim::sim::checks {
namespace {

/// What became of an unwritten value, worded to follow "the value".
std::string_view use_of(UnwrittenValue::Consumer consumer, bool is_cuda) {
    using enum UnwrittenValue::Consumer;
    switch (consumer) {
    case branch:
        return "decides a branch";
    case address:
        return "becomes an address";
    case output:
        return "reaches an output";
    case print:
        return "is printed";
    case copy:
        return "is passed to a copy";
    case mbarrier:
        return "is passed to an mbarrier operation";
    case group_function:
        return is_cuda ? "is passed to a function of the whole block" : "is passed to a work-group function";
    case named_barrier:
        return "names a barrier";
    case lane_mask:
        break;
    }
    return "chooses the lanes to wait for";
}

bool is_declared_in_loop(const CheckedLaunch& launch, std::uint64_t address) {
    return std::ranges::any_of(launch.instructions, [&](const isa::Instruction* instruction) {
        return instruction->opcode == isa::Opcode::declare &&
               isa::array_of(instruction->operands[0].bits) == isa::array_of(address);
    });
}

} // namespace

Description ValueChecker::describe_unwritten(const UnwrittenValue& event) const {
    const Taint& taint = event.taint;
    const isa::Instruction& origin = *launch_.instructions[taint.origin];
    const std::string who = name_of(event.actor);
    const std::string_view use = use_of(event.consumer, launch_.is_cuda());
    Description description{
        {earlier({taint.origin, "read"}), acting({event.instruction, "use"}, event.actor)}};
    if (taint.reload) {
        description.further_sites.push_back({*taint.reload, "read"});
    }
    if (origin.opcode == isa::Opcode::undefined) {
        const std::string& name = launch_.program.registers[origin.results[0].id()].name;
        description.message = fmt::format("{} uses {} before giving it a value, and it {}", who,
                                          name.empty() ? "a variable" : fmt::format("'{}'", name), use);
        description.explanation =
            "A variable holds leftovers until it is assigned. Give it a value on every path.";
        return description;
    }
    if (origin.opcode == isa::Opcode::group_broadcast) {
        description.message =
            fmt::format("{} uses a value broadcast from {} {}, which its {} does not have, and it {}", who,
                        launch_.item_word(), taint.source, launch_.group_word(), use);
        description.explanation = "Broadcast from a local id below the size of the work-group.";
        return description;
    }
    const std::string element = launch_.element_name(taint.source);
    const std::string line = launch_.line_name(taint.origin);
    description.address = taint.source;
    description.message =
        taint.reload
            ? fmt::format("{} reads {}, which nothing wrote, and in {} the value {}", line, element, who, use)
            : fmt::format("{} reads {} on {}, which nothing wrote, and the value {}", who, element, line,
                          use);
    if (const launch::BoundArray* array = launch_.space.find(taint.source);
        array != nullptr && array->allocation != nullptr) {
        description.explanation = "A buffer marked noinit holds leftovers until it is written. Write every "
                                  "element that is used, or give the buffer contents.";
        return description;
    }
    description.explanation = fmt::format(
        "{} and private memory hold leftovers until they are written{}. Write every element that is "
        "used, or keep the unwritten ones out of the result.",
        launch_.is_cuda() ? "Shared" : "Local",
        is_declared_in_loop(launch_, taint.source)
            ? ", and an array that is declared in a loop is new in each pass"
            : "");
    return description;
}

void ValueChecker::on(const UnwrittenValue& event) {
    const Taint& taint = event.taint;
    const Site use{event.instruction, "use"};
    if (isa::family_of(launch_.instructions[taint.origin]->opcode) != isa::Family::lane_function) {
        log_.add(Kind::uninitialized_read, {taint.origin, "read"}, use,
                 [&] { return describe_unwritten(event); });
        return;
    }
    const Site shuffle{taint.origin, "shuffle"};
    log_.add(Kind::shuffle_mask, shuffle, use, [&] {
        const std::string source =
            taint.source == no_lane
                ? fmt::format("beyond the end of its {}", launch_.is_cuda() ? "warp" : "sub-group")
                : fmt::format("lane {}, which took no part in the shuffle", taint.source);
        return Description{
            .parties = {earlier(shuffle), acting(use, event.actor)},
            .message = fmt::format("{} uses a value shuffled from {}, and it {}", name_of(event.actor),
                                   source, use_of(event.consumer, launch_.is_cuda())),
            .explanation = "A shuffle from a lane that is outside the mask, or has exited, gives an "
                           "undefined value. Let "
                           "that lane take part, or discard the result."};
    });
}

void ValueChecker::on(const LanesOutsideMask& event) {
    const LanesAt& where = event.where;
    const Site site{where.instruction, "call"};
    const auto describe = [&] {
        return Description{
            .parties = {acting(site, where.lowest_item())},
            .message = fmt::format("{} is lane {}, which is not in the mask {:#010x} that it passes",
                                   name_of(where.lowest_item()), first_lane(where.lanes), event.mask),
            .explanation =
                "Every lane that makes the call must be in its mask. Widen the mask, or keep the other lanes "
                "out with a branch."};
    };
    log_.add(Kind::shuffle_mask, site, describe, std::popcount(where.lanes));
}

void ValueChecker::on(const DivisionByZero& event) {
    const LanesAt& where = event.where;
    const Site site{where.instruction, "division"};
    const auto describe = [&] {
        return Description{
            .parties = {acting(site, where.lowest_item())},
            .message = fmt::format("{} divides by zero", name_of(where.lowest_item())),
            .explanation =
                "An integer division or remainder by zero has no defined result. Test the divisor first."};
    };
    log_.add(Kind::division_by_zero, site, describe, std::popcount(where.lanes));
}

void ValueChecker::on(const Trap& event) {
    const LanesAt& where = event.where;
    const Site site{where.instruction, "assertion"};
    const auto describe = [&] {
        return Description{.parties = {acting(site, where.lowest_item())},
                           .message = fmt::format("{} stops: {}", name_of(where.lowest_item()),
                                                  launch_.instructions[where.instruction]->attributes.text),
                           .explanation = "On a device, a failed assertion or a trap ends the whole launch."};
    };
    log_.add(Kind::assertion_failure, site, describe, std::popcount(where.lanes));
}

} // namespace stagesim::sim::checks
