#include "sim/report/wording.hpp"
#include "sim/trials/advice/idea.hpp"

#include <fmt/format.h>

// Advice for work-group sizes that leave lanes, wavefront slots or whole compute units unused.
namespace stagesim::sim::advice {
namespace {

/// The factors by which the group's width is worth multiplying, the nearest first.
std::vector<double> size_factors(const Situation& situation) {
    const devices::Device& device = situation.device;
    const Launch& launch = situation.inputs.launch;
    const Occupancy& occupancy = situation.profile.occupancy;
    const std::uint64_t items = launch.local.count();
    if (items < device.chip_wavefront_width) {
        const auto to_fill = static_cast<double>(std::bit_floor(device.chip_wavefront_width / items));
        return {std::max(to_fill, 2.0), 4 * to_fill};
    }
    if (occupancy.limit == "groups" && occupancy.theoretical < 1) {
        return {2, 4};
    }
    const bool leaves_units_idle = launch.groups().count() < device.chip_compute_units;
    if (items >= 2 * device.chip_wavefront_width && (leaves_units_idle || occupancy.groups == 1)) {
        return {0.5, 0.25};
    }
    return {};
}

/// Whether the kernel might work with another group size. Hard-coded indexing or a fixed-size tile ties it to
/// one.
bool may_take_any_size(const Program& program) {
    const auto is_fixed_tile = [](const Array& array) {
        return array.space == Space::local && array.storage == Array::Storage::declared &&
               !array.shape.empty();
    };
    const auto follows_size = [](const Instruction* instruction) {
        return instruction->opcode == Opcode::global_id || instruction->opcode == Opcode::local_size;
    };
    return !program.required_group_size && std::ranges::none_of(program.arrays, is_fixed_tile) &&
           std::ranges::any_of(flatten(program), follows_size);
}

} // namespace

Ideas resize_groups(const Situation& situation) {
    const Launch& launch = situation.inputs.launch;
    const unsigned width = situation.device.chip_wavefront_width;
    Idea idea;
    if (2 * launch.local.count() <= width && launch.groups().count() > 1) {
        idea.hint =
            fmt::format("A group of {} fills only part of a wavefront of {} lanes, and the other lanes "
                        "idle. Give each group the work of several.",
                        launch.local.count(), width);
    }
    const bool can_resize = may_take_any_size(situation.program);
    for (const double factor : can_resize ? size_factors(situation) : std::vector<double>()) {
        Launch resized = launch;
        resized.local.x = static_cast<std::uint64_t>(static_cast<double>(launch.local.x) * factor);
        if (resized.local.x != 0 && launch.global.x % resized.local.x == 0) {
            idea.variants.push_back(
                {fmt::format("Launch the same work-items in groups of {}, not {}.",
                             report::extent_text(resized.local), report::extent_text(launch.local)),
                 situation.program, resized});
        }
    }
    return {std::move(idea)};
}

} // namespace stagesim::sim::advice
