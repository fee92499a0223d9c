#include "tools/runtime/opencl/objects/queue.hpp"

#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/device.hpp"

namespace stagesim::tools::icd {
namespace {

std::shared_ptr<Queue> make_queue(cl_context context, cl_device_id device,
                                  cl_command_queue_properties flags) {
    auto queue = std::make_shared<Queue>();
    queue->context = find<Context>(context);
    require_device(device);
    constexpr cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT;
    require((flags & ~(supported_queue_properties | on_device)) == 0, CL_INVALID_VALUE,
            "the queue's properties {:#x} are unknown", flags);
    require((flags & on_device) == 0, CL_INVALID_QUEUE_PROPERTIES,
            "stagesim's device has no queues of its own");
    queue->flags = flags;
    return queue;
}

cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties flags) {
    return hand_over(make_queue(context, device, flags));
}

cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                              const cl_queue_properties* list) {
    const Properties<cl_queue_properties> properties(list, {CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE},
                                                     CL_INVALID_VALUE);
    const std::shared_ptr queue = make_queue(context, device, properties.value_or(CL_QUEUE_PROPERTIES, 0));
    require(properties.value_or(CL_QUEUE_SIZE, 0) == 0, CL_INVALID_VALUE,
            "only a queue on the device has a size");
    queue->properties = properties;
    return hand_over(queue);
}

Answer queue_info(cl_command_queue handle, cl_command_queue_info query) {
    const std::shared_ptr queue = find<Queue>(handle);
    switch (query) {
    case CL_QUEUE_CONTEXT:
        return answer<cl_context>(queue->context->handle());
    case CL_QUEUE_DEVICE:
        return answer<cl_device_id>(the_device());
    case CL_QUEUE_REFERENCE_COUNT:
        return answer<cl_uint>(queue->references());
    case CL_QUEUE_PROPERTIES:
        return answer<cl_command_queue_properties>(queue->flags);
    case CL_QUEUE_PROPERTIES_ARRAY:
        return answer_list(queue->properties.as_given());
    case CL_QUEUE_DEVICE_DEFAULT:
        return answer<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE:
        fail(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default:
        fail_unknown_query(query);
    }
}

/// Commands need no flush to start, and a flush orders nothing.
void flush_queue(cl_command_queue queue) {
    find<Queue>(queue);
}

void finish_queue(cl_command_queue queue) {
    find<Queue>(queue)->finish();
}

} // namespace

std::uint64_t Queue::new_stream() {
    static std::uint64_t latest = 0;
    return ++latest;
}

std::shared_ptr<Progress> Queue::add(ProgressList wait_list, Work work, Ordering ordering) {
    const bool is_in_order = (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
    if (is_in_order) {
        ordering = {.follows_all = true, .precedes_all = true};
    }
    std::shared_ptr progress = start({.stream = is_in_order ? stream_ : new_stream(),
                                      .wait_list = std::move(wait_list),
                                      .predecessors = ordering.follows_all ? latest_ : barrier_,
                                      .work = std::move(work)});
    if (ordering.follows_all) {
        latest_.clear();
    }
    latest_.push_back(progress);
    if (ordering.precedes_all) {
        barrier_ = {progress};
    }
    return progress;
}

void Queue::finish() {
    // Other threads may add commands during the wait.
    const ProgressList awaited = latest_;
    wait_for(awaited);
    if (latest_ == awaited) {
        latest_.clear();
    }
}

void add_queue_functions(cl_icd_dispatch& table) {
    table.clCreateCommandQueue = entry<"clCreateCommandQueue", create_queue>;
    table.clCreateCommandQueueWithProperties =
        entry<"clCreateCommandQueueWithProperties", create_queue_with_properties>;
    table.clRetainCommandQueue = entry<"clRetainCommandQueue", retain<Queue>>;
    table.clReleaseCommandQueue = entry<"clReleaseCommandQueue", release<Queue>>;
    table.clGetCommandQueueInfo = probe<"clGetCommandQueueInfo", queue_info>;
    table.clFlush = entry<"clFlush", flush_queue>;
    table.clFinish = entry<"clFinish", finish_queue>;
}

} // namespace stagesim::tools::icd
