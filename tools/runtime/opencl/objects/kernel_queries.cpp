#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/device.hpp"
#include "tools/runtime/opencl/objects/kernel.hpp"

#include <numeric>

namespace stagesim::tools::icd {
namespace {

Answer kernel_info(cl_kernel handle, cl_kernel_info query) {
    const std::shared_ptr kernel = find<Kernel>(handle);
    switch (query) {
    case CL_KERNEL_FUNCTION_NAME:
        return answer_text(kernel->description.symbol);
    case CL_KERNEL_NUM_ARGS:
        return answer<cl_uint>(kernel->arguments.size());
    case CL_KERNEL_REFERENCE_COUNT:
        return answer<cl_uint>(kernel->references());
    case CL_KERNEL_CONTEXT:
        return answer<cl_context>(kernel->context->handle());
    case CL_KERNEL_PROGRAM:
        return answer<cl_program>(kernel->program->handle());
    case CL_KERNEL_ATTRIBUTES:
        return answer_text(kernel->declaration.attributes);
    default:
        fail_unknown_query(query);
    }
}

cl_kernel_arg_access_qualifier access_qualifier(std::string_view access) {
    if (access == "read_only") {
        return CL_KERNEL_ARG_ACCESS_READ_ONLY;
    }
    if (access == "write_only") {
        return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    }
    return access == "read_write" ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_NONE;
}

cl_kernel_arg_type_qualifier type_qualifiers(std::string_view words) {
    const auto flag_for = [&](std::string_view word, cl_kernel_arg_type_qualifier flag) {
        return words.find(word) == std::string_view::npos ? 0 : flag;
    };
    return flag_for("const", CL_KERNEL_ARG_TYPE_CONST) | flag_for("restrict", CL_KERNEL_ARG_TYPE_RESTRICT) |
           flag_for("volatile", CL_KERNEL_ARG_TYPE_VOLATILE);
}

Answer argument_info(cl_kernel handle, cl_uint index, cl_kernel_arg_info query) {
    constexpr std::array spaces{CL_KERNEL_ARG_ADDRESS_PRIVATE, CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL};
    const std::shared_ptr kernel = find<Kernel>(handle);
    const protocol::ParameterDeclaration& parameter = parameter_of(*kernel, index);
    switch (query) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return answer<cl_kernel_arg_address_qualifier>(spaces.at(parameter.address_space));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return answer<cl_kernel_arg_access_qualifier>(access_qualifier(parameter.access));
    case CL_KERNEL_ARG_TYPE_NAME:
        return answer_text(parameter.type);
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
        return answer<cl_kernel_arg_type_qualifier>(type_qualifiers(parameter.qualifiers));
    case CL_KERNEL_ARG_NAME:
        return answer_text(parameter.name);
    default:
        fail_unknown_query(query);
    }
}

std::size_t items_in(std::span<const std::size_t> sizes) {
    return std::reduce(sizes.begin(), sizes.end(), std::size_t{1}, std::multiplies());
}

/// The device's limit, halved until a compute unit has the registers for a work-group.
std::size_t largest_group_of(const Kernel& kernel) {
    if (kernel.has_required_group_size()) {
        return items_in(kernel.description.required_group_size);
    }
    const protocol::DeviceDescription& device = simulator().device();
    std::size_t items = device.group_items;
    while (items > device.wavefront_width &&
           simulator().ask(protocol::AskResources{kernel.description.number, items}).resident_groups == 0) {
        items /= 2;
    }
    return items;
}

/// A null device stands for the only one.
std::shared_ptr<Kernel> find_kernel_on(cl_kernel kernel, cl_device_id device) {
    require_device(device == nullptr ? the_device() : device);
    return find<Kernel>(kernel);
}

Answer work_group_info(cl_kernel handle, cl_device_id device, cl_kernel_work_group_info query) {
    const std::shared_ptr kernel = find_kernel_on(handle, device);
    switch (query) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return answer<std::size_t>(largest_group_of(*kernel));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return answer<protocol::Sizes>(kernel->description.required_group_size);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return answer<cl_ulong>(kernel->local_bytes());
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer<std::size_t>(simulator().device().wavefront_width);
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        return answer<cl_ulong>(
            simulator().ask(protocol::AskResources{kernel->description.number}).private_bytes);
    default:
        fail_unknown_query(query);
    }
}

std::span<const std::size_t> sizes_in(std::size_t bytes, const void* input) {
    const std::size_t count = bytes / sizeof(std::size_t);
    require(input != nullptr && bytes % sizeof(std::size_t) == 0 && count >= 1 && count <= 3,
            CL_INVALID_VALUE, "the input is not from one to three sizes");
    return {static_cast<const std::size_t*>(input), count};
}

void get_sub_group_info(cl_kernel handle, cl_device_id device, cl_kernel_sub_group_info query,
                        std::size_t input_bytes, const void* input, std::size_t room, void* value,
                        std::size_t* size) {
    const std::shared_ptr kernel = find_kernel_on(handle, device);
    const std::size_t width = simulator().device().wavefront_width;
    std::vector<std::size_t> sizes;
    switch (query) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        sizes = {std::min(width, items_in(sizes_in(input_bytes, input)))};
        break;
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        sizes = {(items_in(sizes_in(input_bytes, input)) + width - 1) / width};
        break;
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        sizes = {(largest_group_of(*kernel) + width - 1) / width};
        break;
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
        sizes = {0};
        break;
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
        // The room for the answer gives its dimensions. It is all zeros if no work-group has that many.
        const std::size_t count = sizes_in(input_bytes, input).front();
        const bool is_possible = count > 0 && count <= largest_group_of(*kernel) / width;
        sizes.assign(std::clamp<std::size_t>(room / sizeof(std::size_t), 1, 3), is_possible ? 1 : 0);
        sizes.front() *= count * width;
        break;
    }
    default:
        fail_unknown_query(query);
    }
    deliver(answer_list(sizes), room, value, size);
}

} // namespace

void add_kernel_queries(cl_icd_dispatch& table) {
    table.clGetKernelInfo = probe<"clGetKernelInfo", kernel_info>;
    table.clGetKernelArgInfo = probe<"clGetKernelArgInfo", argument_info>;
    table.clGetKernelWorkGroupInfo = probe<"clGetKernelWorkGroupInfo", work_group_info>;
    table.clGetKernelSubGroupInfo = table.clGetKernelSubGroupInfoKHR =
        probe<"clGetKernelSubGroupInfo", get_sub_group_info>;
}

} // namespace stagesim::tools::icd
