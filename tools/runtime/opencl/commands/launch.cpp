#include "tools/runtime/opencl/commands/transfers.hpp"
#include "tools/runtime/opencl/objects/device.hpp"
#include "tools/runtime/opencl/objects/kernel.hpp"

#include <cstdio>

namespace stagesim::tools::icd {
namespace {

/// The sizes of a launch, as the API gives them.
struct Range {
    cl_uint dimensions = 0;
    const std::size_t* offset = nullptr;
    const std::size_t* global = nullptr;
    const std::size_t* local = nullptr;
};

protocol::Sizes padded(const std::size_t* sizes, cl_uint dimensions, std::uint64_t padding) {
    protocol::Sizes all{padding, padding, padding};
    if (sizes != nullptr) {
        std::copy_n(sizes, dimensions, all.begin());
    }
    return all;
}

/// The largest sizes that divide the global ones, from x on.
protocol::Sizes chosen_group(const protocol::Sizes& global) {
    // A compute unit has the registers for this many, whatever the kernel.
    constexpr std::uint64_t most_items = 256;
    std::uint64_t room = std::min(most_items, simulator().device().group_items);
    protocol::Sizes local = largest_group();
    for (std::size_t axis = 0; axis < local.size(); ++axis) {
        local[axis] = std::min(local[axis], room);
        while (global[axis] % local[axis] != 0) {
            --local[axis];
        }
        room /= local[axis];
    }
    return local;
}

void check_group(const Kernel& kernel, const protocol::Sizes& global, const protocol::Sizes& local) {
    const std::uint64_t most = simulator().device().group_items;
    // In integers, the product of absurd sizes could wrap around.
    const double items =
        static_cast<double>(local[0]) * static_cast<double>(local[1]) * static_cast<double>(local[2]);
    require(items >= 1 && items <= static_cast<double>(most), CL_INVALID_WORK_GROUP_SIZE,
            "a work-group has {} x {} x {} work-items, and the device takes from 1 to {}", local[0], local[1],
            local[2], most);
    const protocol::Sizes& required = kernel.description.required_group_size;
    require(!kernel.has_required_group_size() || local == required, CL_INVALID_WORK_GROUP_SIZE,
            "the local size is {} x {} x {}, and the kernel requires {} x {} x {}", local[0], local[1],
            local[2], required[0], required[1], required[2]);
    for (std::size_t axis = 0; axis < local.size(); ++axis) {
        require(local[axis] <= largest_group()[axis], CL_INVALID_WORK_ITEM_SIZE,
                "the local size along {} is {}, and the device takes {}", "xyz"[axis], local[axis],
                largest_group()[axis]);
        require(kernel.description.allows_uneven_groups || global[axis] % local[axis] == 0,
                CL_INVALID_WORK_GROUP_SIZE,
                "the global size {} is not a multiple of the local size {}, which only -cl-std=CL2.0 and "
                "later allow",
                global[axis], local[axis]);
    }
}

protocol::LaunchKernel shape_launch(const Kernel& kernel, const Range& range) {
    require(range.dimensions >= 1 && range.dimensions <= 3, CL_INVALID_WORK_DIMENSION,
            "the launch has {} dimensions, and the device takes from 1 to 3", range.dimensions);
    require(range.global != nullptr, CL_INVALID_GLOBAL_WORK_SIZE, "the global size is null");
    protocol::LaunchKernel launch{.kernel = kernel.description.number,
                                  .global = padded(range.global, range.dimensions, 1),
                                  .local = padded(range.local, range.dimensions, 1),
                                  .offset = padded(range.offset, range.dimensions, 0),
                                  .dimensions = range.dimensions};
    if (range.local == nullptr) {
        launch.local = kernel.has_required_group_size() ? kernel.description.required_group_size
                                                        : chosen_group(launch.global);
    }
    for (std::size_t axis = 0; axis < range.dimensions; ++axis) {
        require(launch.offset[axis] <= SIZE_MAX - launch.global[axis], CL_INVALID_GLOBAL_OFFSET,
                "the global offset {} and the global size {} do not fit a size_t together",
                launch.offset[axis], launch.global[axis]);
    }
    check_group(kernel, launch.global, launch.local);
    return launch;
}

/// The memory objects among the arguments. Those that the kernel may write are noted as the call's targets.
std::vector<std::shared_ptr<Memory>> memory_arguments(const Submission& submission, const Kernel& kernel) {
    std::vector<std::shared_ptr<Memory>> objects;
    for (std::size_t index = 0; index < kernel.arguments.size(); ++index) {
        const std::optional<Kernel::Argument>& argument = kernel.arguments[index];
        if (!argument || argument->memory == nullptr) {
            continue;
        }
        const std::shared_ptr memory = objects.emplace_back(find<Memory>(argument->memory));
        prepare(submission, *memory);
        const protocol::ParameterDeclaration& parameter = kernel.declaration.parameters[index];
        const bool is_only_read = (memory->flags & CL_MEM_READ_ONLY) != 0 ||
                                  parameter.access == "read_only" ||
                                  parameter.qualifiers.find("const") != std::string::npos;
        if (!is_only_read) {
            as_target(memory);
        }
    }
    return objects;
}

std::vector<std::string> argument_bytes(const Kernel& kernel) {
    std::vector<std::string> bytes;
    for (const std::optional<Kernel::Argument>& argument : kernel.arguments) {
        require(argument.has_value(), CL_INVALID_KERNEL_ARGS, "argument {} of {}, '{}', is not set",
                bytes.size(), kernel.description.symbol, kernel.declaration.parameters[bytes.size()].name);
        bytes.push_back(argument->bytes);
    }
    return bytes;
}

protocol::Done run_launch(protocol::LaunchKernel launch, const protocol::Command& command) {
    launch.command = command;
    const protocol::Launched launched = simulator().ask(launch);
    require(launched.refusal.empty(), CL_OUT_OF_RESOURCES, "{}", launched.refusal);
    std::fwrite(launched.printed.data(), 1, launched.printed.size(), stdout);
    return launched.done;
}

void enqueue_launch(const Submission& submission, cl_command_type type, cl_kernel handle,
                    const Range& range) {
    const std::shared_ptr queue = find<Queue>(submission.queue);
    if (handle == nullptr) {
        // Its arguments are unknown, since the loader turned their calls away.
        for (const protocol::Address address : queue->context->writable) {
            Call::current().will_write(address);
        }
    }
    const std::shared_ptr kernel = find<Kernel>(handle);
    require_same_context(*queue, *kernel);
    if (!kernel->description.problem.empty()) {
        // This ends the run, with the problem as its message.
        simulator().ask(protocol::LaunchKernel{.kernel = kernel->description.number});
    }
    std::vector<std::shared_ptr<Memory>> objects = memory_arguments(submission, *kernel);
    std::vector<std::string> arguments = argument_bytes(*kernel);
    protocol::LaunchKernel launch = shape_launch(*kernel, range);
    launch.arguments = std::move(arguments);
    require(kernel->local_bytes() <= simulator().device().group_local_bytes, CL_OUT_OF_RESOURCES,
            "a work-group needs {} bytes of local memory, and the device has {}", kernel->local_bytes(),
            simulator().device().group_local_bytes);
    if (std::ranges::count(launch.global, 0) != 0) {
        enqueue(submission, {type}, place_mark);
        return;
    }
    enqueue(submission, {type},
            [launch = std::move(launch), kept_alive = std::move(objects)](const protocol::Command& command) {
                return run_launch(launch, command);
            });
}

void enqueue_range(const Submission& submission, cl_kernel kernel, cl_uint dimensions,
                   const std::size_t* offset, const std::size_t* global, const std::size_t* local) {
    enqueue_launch(submission, CL_COMMAND_NDRANGE_KERNEL, kernel, {dimensions, offset, global, local});
}

void enqueue_task(const Submission& submission, cl_kernel kernel) {
    const std::size_t one = 1;
    enqueue_launch(submission, CL_COMMAND_TASK, kernel, {.dimensions = 1, .global = &one, .local = &one});
}

} // namespace

void add_launch_commands(cl_icd_dispatch& table) {
    table.clEnqueueNDRangeKernel = entry<"clEnqueueNDRangeKernel", enqueue_range>;
    table.clEnqueueTask = entry<"clEnqueueTask", enqueue_task>;
}

} // namespace stagesim::tools::icd
