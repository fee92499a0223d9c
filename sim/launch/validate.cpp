#include "sim/launch/validate.hpp"

#include "isa/analysis/control_flow.hpp"
#include "isa/program/setting_names.hpp"
#include "sim/launch/clusters.hpp"
#include "sim/launch/cuda_limits.hpp"
#include "sim/memory/lanes.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <bit>

namespace stagesim::sim::launch {
namespace {

/// The race screen numbers work-groups in 29 bits.
constexpr std::uint64_t most_groups = (std::uint64_t{1} << 29) - 2;

std::string extent_text(const Extent& extent) {
    return fmt::format("{},{},{}", extent.x, extent.y, extent.z);
}

/// Computed in floating point, since absurd extents would overflow any integer.
long double volume(const Extent& extent) {
    return static_cast<long double>(extent.x) * extent.y * extent.z;
}

void validate_size(const isa::Program& program, const Limits& limits) {
    if (const std::size_t size = isa::flatten(program).size(); size > limits.program_instructions) {
        throw Error(fmt::format("the kernel has {} instructions, past the limit of {}; unroll less, or raise "
                                "{}",
                                size, limits.program_instructions,
                                isa::name_of(isa::Setting::program_size_limit)));
    }
    std::vector<std::uint64_t> depths;
    for (const isa::analysis::Loop& loop : isa::analysis::ControlFlow(program).loops) {
        depths.push_back(loop.parent ? depths[*loop.parent] + 1 : 1);
        if (depths.back() > limits.nesting) {
            throw Error(fmt::format("the kernel nests loops past the limit of {}; raise {}", limits.nesting,
                                    isa::name_of(isa::Setting::nesting_limit)));
        }
    }
}

void validate_memory(const isa::Program& program, const Invocation& invocation, const Limits& limits) {
    if (program.arrays.size() >= isa::first_allocation) {
        throw Error(fmt::format("the kernel has {} arrays, and must have fewer than {}; declare fewer",
                                program.arrays.size(), isa::first_allocation));
    }
    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        if (const std::uint64_t bytes = array_bytes(program, invocation, id); bytes > isa::largest_array) {
            throw Error(fmt::format("'{}' has {} bytes, and no array can pass {}; make it smaller",
                                    program.arrays[id].name, bytes, isa::largest_array));
        }
    }
    const long double bytes = group_bytes(program, invocation, isa::Space::local) +
                              group_bytes(program, invocation, isa::Space::private_memory);
    if (bytes > limits.buffer_bytes) {
        throw Error(fmt::format("a work-group's local and private arrays take {:.0f} bytes, past the limit "
                                "of {}; use less, or raise {}",
                                bytes, limits.buffer_bytes, isa::name_of(isa::Setting::buffer_limit)));
    }
}

void validate_shape(const isa::Program& program, const Launch& launch) {
    const bool is_cuda = program.rules == isa::Rules::cuda;
    if (is_cuda && launch.has_offset()) {
        throw Error("a launch under CUDA's rules has no global offset; pass the offset as an argument");
    }
    for (unsigned dimension = 0; dimension < 3 && (is_cuda || !program.allows_uneven_groups); ++dimension) {
        const std::uint64_t global = launch.global[dimension];
        const std::uint64_t local = launch.local[dimension];
        if (global % local != 0) {
            throw Error(fmt::format(
                "the global size {} is not a multiple of the local size {} in dimension {}; round "
                "it up to {} and guard the extra work-items{}",
                global, local, dimension, (global / local + 1) * local,
                is_cuda || program.required_group_size ? ""
                                                       : ", or compile the kernel as OpenCL C 2.0 or later"));
        }
    }
}

/// No device holds more than this at once. One that holds less warns in its profile.
void validate_residency(const Launch& launch) {
    constexpr std::uint64_t warp_size = 32;
    const std::uint64_t warps = (launch.local.count() + warp_size - 1) / warp_size;
    if (launch.groups().count() * warps > most_resident_wavefronts) {
        throw Error(
            fmt::format("a kernel that synchronises its grid needs all its work-groups resident at once, and "
                        "no device holds more than {} of this size; launch fewer than these {}, and loop "
                        "in the kernel",
                        most_resident_wavefronts / warps, launch.groups().count()));
    }
}

void validate_images(const isa::Program& program, const Invocation& invocation) {
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        const isa::ImageLayout& layout = invocation.arguments[index].image;
        if (program.parameters[index].image && !isa::is_usable(layout)) {
            throw Error(fmt::format("the image '{}' needs a size, and a format that is supported",
                                    program.parameters[index].name));
        }
    }
}

} // namespace

void validate(const Launch& launch, const Limits& limits) {
    if (volume(launch.global) == 0 || volume(launch.local) == 0) {
        throw Error(
            fmt::format("the launch of {} work-items in groups of {} is empty; give sizes of at least 1",
                        extent_text(launch.global), extent_text(launch.local)));
    }
    if (volume(launch.local) > largest_group) {
        throw Error(fmt::format("a work-group of {} has more than {} work-items; give a smaller {}",
                                extent_text(launch.local), largest_group,
                                isa::name_of(isa::Setting::any_group_size)));
    }
    for (unsigned dimension = 0; dimension < 3; ++dimension) {
        if (launch.offset[dimension] + launch.global[dimension] < launch.offset[dimension]) {
            throw Error(
                fmt::format("the global offset {} leads to ids that cannot be counted; give a smaller one",
                            extent_text(launch.offset)));
        }
    }
    if (volume(launch.global) > limits.work_items) {
        throw Error(fmt::format(
            "the launch has {:.0f} work-items, past the limit of {}; launch fewer, or raise "
            "{}",
            volume(launch.global), limits.work_items, isa::name_of(isa::Setting::work_item_limit)));
    }
    if (launch.groups().count() > most_groups) {
        throw Error(fmt::format("the launch has more than {} work-groups; make them larger", most_groups));
    }
}

void validate(const isa::Program& program, const Invocation& invocation, const Limits& limits) {
    validate(invocation.launch, limits);
    if (invocation.arguments.size() != program.parameters.size()) {
        throw Error(fmt::format("kernel '{}' has {} parameters, but {} arguments were given", program.name,
                                program.parameters.size(), invocation.arguments.size()));
    }
    if (program.required_group_size && *program.required_group_size != invocation.launch.local) {
        throw Error(fmt::format("kernel '{}' requires work-groups of {}; give {} {}", program.name,
                                extent_text(*program.required_group_size),
                                isa::name_of(isa::Setting::group_size),
                                extent_text(*program.required_group_size)));
    }
    if (program.group_size_limit != 0 && invocation.launch.local.count() > program.group_size_limit) {
        throw Error(
            fmt::format("the __launch_bounds__ of kernel '{}' allow {} threads in a block, and this launch "
                        "has {}; give a smaller {}, or raise the bounds",
                        program.name, program.group_size_limit, invocation.launch.local.count(),
                        isa::name_of(isa::Setting::any_group_size)));
    }
    validate_shape(program, invocation.launch);
    validate_clusters(program, invocation.launch);
    if (program.needs_cooperative_launch) {
        validate_residency(invocation.launch);
    }
    validate_images(program, invocation);
    validate_size(program, limits);
    validate_memory(program, invocation, limits);
    if (const unsigned lanes = program.required_wavefront_width;
        lanes != 0 && (!std::has_single_bit(lanes) || lanes > memory::most_lanes)) {
        throw Error(
            fmt::format("kernel '{}' requires sub-groups of {} work-items; require a power of two, up to {}",
                        program.name, lanes, memory::most_lanes));
    }
    if (program.rules == isa::Rules::cuda) {
        validate_cuda_limits(program, invocation);
    }
}

} // namespace stagesim::sim::launch
