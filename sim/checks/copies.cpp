#include "sim/checks/copies.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {

void CopyChecker::on(const InvalidCopy& event) {
    const Site site{event.instruction, "copy"};
    const auto report = [&](Kind kind, const std::string& message, std::string_view rule) {
        log_.add(kind, site,
                 [&] { return Description{{acting(site, event.starter)}, {}, message, std::string(rule)}; });
    };
    const auto refuse = [&](const std::string& problem, std::string_view rule) {
        report(Kind::invalid_copy, fmt::format("{} starts a copy {}", group_name(), problem), rule);
    };
    const std::string space_rule = fmt::format("An asynchronous copy goes between global and {} memory.",
                                               launch_.space_word(isa::Space::local));
    switch (event.problem) {
    case InvalidCopy::Problem::reads_wrong_space:
        return refuse(fmt::format("that reads {} memory", launch_.space_word(event.space)), space_rule);
    case InvalidCopy::Problem::writes_wrong_space:
        return refuse(fmt::format("that writes {} memory", launch_.space_word(event.space)), space_rule);
    case InvalidCopy::Problem::reads_peer:
        return refuse("that reads another block's shared memory",
                      "A copy can only write there. Let that block start the copy.");
    case InvalidCopy::Problem::map_in_wrong_space:
        return refuse(
            fmt::format("whose tensor map lies in {} memory", event.space == isa::Space::private_memory
                                                                  ? "the thread's own"
                                                                  : launch_.space_word(event.space)),
            "A tensor map must be a `const __grid_constant__` parameter, or lie in constant or global "
            "memory. Pass its address on, and never a copy of it.");
    case InvalidCopy::Problem::invalid_map:
        return refuse(fmt::format("with a tensor map that is not valid: {}", event.cause),
                      "Make the map with cuTensorMapEncodeTiled, or describe it in the launch's arguments.");
    case InvalidCopy::Problem::box_offset:
        return report(Kind::misaligned_access,
                      fmt::format("{} copies a box that starts {} bytes from the start of its tensor's rows",
                                  name_of(event.starter), event.bytes),
                      "The innermost coordinate must stand for a multiple of 16 bytes. Round it down, and "
                      "widen the box.");
    case InvalidCopy::Problem::negative_corner:
        return refuse("that stores a box at a negative coordinate",
                      "A store may reach past the tensor's end, but must start within it.");
    case InvalidCopy::Problem::mbarrier_elsewhere:
        return refuse("whose mbarrier lies in another block than its destination",
                      "Map both addresses to the same rank.");
    case InvalidCopy::Problem::zero_stride:
        return refuse("with a stride of 0", "The stride counts elements, and must be at least 1.");
    case InvalidCopy::Problem::long_source:
        return refuse(fmt::format("of {} bytes that is to read {}", event.bytes, event.source_bytes),
                      "The source size can only cut a copy short. Clamp it to the copy's size.");
    case InvalidCopy::Problem::bulk_size:
        return report(Kind::misaligned_access,
                      fmt::format("{} starts a bulk copy of {} bytes", name_of(event.starter), event.bytes),
                      "A bulk copy's size must be a multiple of 16 bytes. Round it up, and pad both arrays.");
    }
}

void CopyChecker::on(const EventMisuse& event) {
    const bool is_copy = launch_.instructions[event.instruction]->opcode == isa::Opcode::group_copy;
    const Site site{event.instruction, is_copy ? "copy" : "wait"};
    log_.add(Kind::event_misuse, site, [&] {
        return Description{
            .parties = {acting(site, actors::whole_group)},
            .message =
                fmt::format("{} {} an event that {}", group_name(), is_copy ? "joins a copy to" : "waits for",
                            event.was_released ? "an earlier wait released" : "no copy returned"),
            .explanation = "An event lives from the copy that returns it to the one wait on it. Pass 0 to a "
                           "copy for a new "
                           "event, and wait only on paths that started one."};
    });
}

void CopyChecker::on(const UnawaitedCopy& event) {
    const Site site{event.instruction, "copy"};
    const bool is_bulk = isa::has_trait(launch_.instructions[event.instruction]->opcode, isa::Trait::bulk);
    log_.add(Kind::copy_unwaited, site, [&] {
        return Description{.parties = {earlier(site, actors::whole_group)},
                           .message = fmt::format("{} ends with this copy still in flight", group_name()),
                           .explanation =
                               fmt::format("The copy may be cut short when the {}'s {} memory goes to the "
                                           "next one. {} before the kernel ends.",
                                           launch_.group_word(), launch_.space_word(isa::Space::local),
                                           is_bulk ? "Commit it, and wait for its bulk group"
                                                   : "Keep its event, and call wait_group_events on it")};
    });
}

} // namespace stagesim::sim::checks
