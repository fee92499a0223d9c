#include "tools/runtime/opencl/calls/entry.hpp"

namespace stagesim::tools::icd {

const cl_icd_dispatch& dispatch_table() {
    static const cl_icd_dispatch complete = [] {
        cl_icd_dispatch table{};
        for (const auto add :
             {add_platform_functions, add_device_functions, add_context_functions, add_queue_functions,
              add_event_functions, add_memory_functions, add_image_functions, add_sampler_functions,
              add_program_functions, add_build_functions, add_kernel_functions, add_kernel_queries,
              add_synchronization_commands, add_buffer_commands, add_image_commands, add_mapping_commands,
              add_launch_commands, add_absent_features}) {
            add(table);
        }
        return table;
    }();
    return complete;
}

} // namespace stagesim::tools::icd

// The loader looks these up by name.
extern "C" {

[[gnu::visibility("default")]] void* clGetExtensionFunctionAddress(const char* name) {
    return stagesim::tools::icd::dispatch_table().clGetExtensionFunctionAddress(name);
}

[[gnu::visibility("default")]] cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id* platforms,
                                                             cl_uint* count) {
    return stagesim::tools::icd::dispatch_table().clGetPlatformIDs(room, platforms, count);
}
}
