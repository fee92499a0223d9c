#include "tools/runtime/opencl/objects/context.hpp"

#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/device.hpp"
#include "tools/runtime/opencl/objects/platform.hpp"

namespace stagesim::tools::icd {
namespace {

/// It is never called: errors go to stagesim's report.
using ErrorCallback = void (*)(const char*, const void*, std::size_t, void*);

std::shared_ptr<Context> make_context(const cl_context_properties* properties, ErrorCallback callback,
                                      const void* user_data) {
    auto context = std::make_shared<Context>();
    context->properties = {
        properties, {CL_CONTEXT_PLATFORM, CL_CONTEXT_INTEROP_USER_SYNC}, CL_INVALID_PROPERTY};
    const auto ours = reinterpret_cast<cl_context_properties>(the_platform());
    require(context->properties.value_or(CL_CONTEXT_PLATFORM, ours) == ours, CL_INVALID_PLATFORM,
            "the platform is not stagesim's");
    require(callback != nullptr || user_data == nullptr, CL_INVALID_VALUE,
            "there is user data but no callback");
    return context;
}

cl_context create_context(const cl_context_properties* properties, cl_uint device_count,
                          const cl_device_id* devices, ErrorCallback callback, void* user_data) {
    const std::shared_ptr context = make_context(properties, callback, user_data);
    require(device_count > 0, CL_INVALID_VALUE, "the list of devices is empty");
    require_devices(device_count, devices);
    return hand_over(context);
}

cl_context create_context_from_type(const cl_context_properties* properties, cl_device_type type,
                                    ErrorCallback callback, void* user_data) {
    const std::shared_ptr context = make_context(properties, callback, user_data);
    require_device_type(type);
    return hand_over(context);
}

Answer context_info(cl_context handle, cl_context_info query) {
    const std::shared_ptr context = find<Context>(handle);
    switch (query) {
    case CL_CONTEXT_REFERENCE_COUNT:
        return answer<cl_uint>(context->references());
    case CL_CONTEXT_NUM_DEVICES:
        return answer<cl_uint>(1);
    case CL_CONTEXT_DEVICES:
        return answer<cl_device_id>(the_device());
    case CL_CONTEXT_PROPERTIES:
        return answer_list(context->properties.as_given());
    default:
        fail_unknown_query(query);
    }
}

} // namespace

void add_context_functions(cl_icd_dispatch& table) {
    table.clCreateContext = entry<"clCreateContext", create_context>;
    table.clCreateContextFromType = entry<"clCreateContextFromType", create_context_from_type>;
    table.clRetainContext = entry<"clRetainContext", retain<Context>>;
    table.clReleaseContext = entry<"clReleaseContext", release<Context>>;
    table.clGetContextInfo = probe<"clGetContextInfo", context_info>;
    table.clSetContextDestructorCallback =
        entry<"clSetContextDestructorCallback", set_destructor_callback<Context>>;
}

} // namespace stagesim::tools::icd
