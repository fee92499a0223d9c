#include "tools/runtime/opencl/objects/device.hpp"

#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/platform.hpp"

#include <climits>
#include <optional>

namespace stagesim::tools::icd {
namespace {

constexpr auto device_extensions = std::to_array<VersionedName>({
    {"cl_khr_3d_image_writes"},
    {"cl_khr_byte_addressable_store"},
    {"cl_khr_fp16"},
    {"cl_khr_fp64"},
    {"cl_khr_global_int32_base_atomics"},
    {"cl_khr_global_int32_extended_atomics"},
    {"cl_khr_int64_base_atomics"},
    {"cl_khr_int64_extended_atomics"},
    {"cl_khr_local_int32_base_atomics"},
    {"cl_khr_local_int32_extended_atomics"},
    {"cl_khr_subgroup_shuffle"},
    {"cl_khr_subgroup_shuffle_relative"},
    {"cl_khr_subgroups"},
});

constexpr auto language_versions = std::to_array<VersionedName>({
    {"OpenCL C", CL_MAKE_VERSION(1, 0, 0)},
    {"OpenCL C", CL_MAKE_VERSION(1, 1, 0)},
    {"OpenCL C", CL_MAKE_VERSION(1, 2, 0)},
    {"OpenCL C", opencl_version},
});

constexpr auto language_features = std::to_array<VersionedName>({
    {"__opencl_c_3d_image_writes", opencl_version},
    {"__opencl_c_atomic_order_acq_rel", opencl_version},
    {"__opencl_c_atomic_order_seq_cst", opencl_version},
    {"__opencl_c_atomic_scope_all_devices", opencl_version},
    {"__opencl_c_atomic_scope_device", opencl_version},
    {"__opencl_c_fp64", opencl_version},
    {"__opencl_c_generic_address_space", opencl_version},
    {"__opencl_c_images", opencl_version},
    {"__opencl_c_int64", opencl_version},
    {"__opencl_c_program_scope_global_variables", opencl_version},
    {"__opencl_c_read_write_images", opencl_version},
    {"__opencl_c_subgroups", opencl_version},
    {"__opencl_c_work_group_collective_functions", opencl_version},
});

std::optional<Answer> identity_info(cl_device_info query) {
    switch (query) {
    case CL_DEVICE_TYPE:
        return answer<cl_device_type>(CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_PLATFORM:
        return answer<cl_platform_id>(the_platform());
    case CL_DEVICE_NAME:
        return answer_text("stagesim " + simulator().device().name);
    case CL_DEVICE_VENDOR:
        return answer_text("stagesim");
    case CL_DEVICE_VENDOR_ID:
        return answer<cl_uint>(0);
    case CL_DRIVER_VERSION:
        return answer_text(STAGESIM_VERSION);
    case CL_DEVICE_PROFILE:
        return answer_text("FULL_PROFILE");
    case CL_DEVICE_VERSION:
        return answer_text(opencl_version_text);
    case CL_DEVICE_NUMERIC_VERSION:
        return answer<cl_version>(opencl_version);
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED:
        return answer_text("v0000-01-01-00");
    case CL_DEVICE_EXTENSIONS:
        return answer_names(device_extensions);
    case CL_DEVICE_EXTENSIONS_WITH_VERSION:
        return answer_versions(device_extensions);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
        return answer<cl_bool>(CL_TRUE);
    case CL_DEVICE_REFERENCE_COUNT:
        return answer<cl_uint>(1);
    default:
        return std::nullopt;
    }
}

std::optional<Answer> execution_info(cl_device_info query) {
    const protocol::DeviceDescription& device = simulator().device();
    switch (query) {
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return answer<cl_uint>(device.compute_units);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY:
        return answer<cl_uint>(static_cast<cl_uint>(device.clock_mhz));
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return answer<cl_uint>(largest_group().size());
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer<protocol::Sizes>(largest_group());
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return answer<std::size_t>(device.group_items);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return answer<std::size_t>(device.wavefront_width);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
        return answer<cl_uint>((device.group_items + device.wavefront_width - 1) / device.wavefront_width);
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC:
        return answer<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
        return answer<std::size_t>(device.parameter_bytes);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return answer<cl_device_exec_capabilities>(CL_EXEC_KERNEL);
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES:
        return answer<cl_command_queue_properties>(supported_queue_properties);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION:
        return answer<std::size_t>(1);
    default:
        return std::nullopt;
    }
}

std::optional<Answer> memory_limit_info(cl_device_info query) {
    constexpr cl_uint cache_line_bytes = 128;
    constexpr cl_uint least_constant_arguments = 8;
    const protocol::DeviceDescription& device = simulator().device();
    switch (query) {
    case CL_DEVICE_ADDRESS_BITS:
        return answer<cl_uint>(CHAR_BIT * sizeof(protocol::Address));
    case CL_DEVICE_ENDIAN_LITTLE:
        return answer<cl_bool>(CL_TRUE);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT:
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return answer<cl_bool>(CL_FALSE);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE:
        return answer<cl_ulong>(device.memory_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE:
        return answer<cl_device_mem_cache_type>(device.l2_bytes == 0 ? CL_NONE : CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE:
        return answer<cl_ulong>(device.l2_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE:
        return answer<cl_uint>(cache_line_bytes);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return answer<cl_uint>(CHAR_BIT * limits::base_alignment);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE:
        return answer<cl_uint>(limits::base_alignment);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
        return answer<cl_ulong>(device.constant_bytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS:
        return answer<cl_uint>(least_constant_arguments);
    case CL_DEVICE_LOCAL_MEM_TYPE:
        return answer<cl_device_local_mem_type>(CL_LOCAL);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return answer<cl_ulong>(device.group_local_bytes);
    // 0 stands for a type's own alignment.
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT:
        return answer<cl_uint>(0);
    default:
        return std::nullopt;
    }
}

std::optional<Answer> image_limit_info(cl_device_info query) {
    // stagesim sets no limit on these, so it gives the least that the specification allows.
    constexpr cl_uint read_images = 128;
    constexpr cl_uint written_images = 64;
    constexpr cl_uint samplers = 16;
    switch (query) {
    case CL_DEVICE_IMAGE_SUPPORT:
        return answer<cl_bool>(CL_TRUE);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
        return answer<cl_uint>(read_images);
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS:
        return answer<cl_uint>(written_images);
    case CL_DEVICE_MAX_SAMPLERS:
        return answer<cl_uint>(samplers);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT:
        return answer<std::size_t>(limits::image2d_side);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH:
        return answer<std::size_t>(limits::image3d_side);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE:
        return answer<std::size_t>(limits::image_buffer_width);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE:
        return answer<std::size_t>(limits::image_layers);
    default:
        return std::nullopt;
    }
}

std::optional<Answer> language_info(cl_device_info query) {
    constexpr std::size_t printf_bytes = 1 << 20;
    constexpr cl_device_fp_config floats = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
    constexpr cl_device_atomic_capabilities atomics =
        CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL | CL_DEVICE_ATOMIC_ORDER_SEQ_CST |
        CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP | CL_DEVICE_ATOMIC_SCOPE_DEVICE |
        CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
    switch (query) {
    case CL_DEVICE_OPENCL_C_VERSION:
        return answer_text("OpenCL C 1.2 stagesim");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
        return answer_versions(language_versions);
    case CL_DEVICE_OPENCL_C_FEATURES:
        return answer_versions(language_features);
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT:
        return answer<cl_bool>(CL_TRUE);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return answer<cl_device_fp_config>(floats | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
    case CL_DEVICE_HALF_FP_CONFIG:
        return answer<cl_device_fp_config>(floats);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
        return answer<cl_device_atomic_capabilities>(atomics);
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
        return answer<cl_device_atomic_capabilities>(atomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case CL_DEVICE_PRINTF_BUFFER_SIZE:
        return answer<std::size_t>(printf_bytes);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE:
        return answer<cl_uint>(1);
    default:
        return std::nullopt;
    }
}

/// A feature that the device lacks has a zero of the query's type, or an empty text or list.
std::optional<Answer> absent_feature_info(cl_device_info query) {
    switch (query) {
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES:
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS:
    case CL_DEVICE_PIPE_SUPPORT:
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
        return answer<cl_uint>(0);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN:
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES:
    case CL_DEVICE_SVM_CAPABILITIES:
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
        return answer<cl_bitfield>(0);
    case CL_DEVICE_PARENT_DEVICE:
        return answer<cl_device_id>(nullptr);
    case CL_DEVICE_PARTITION_PROPERTIES:
    case CL_DEVICE_PARTITION_TYPE:
        return answer<cl_device_partition_property>(0);
    case CL_DEVICE_BUILT_IN_KERNELS:
    case CL_DEVICE_IL_VERSION:
        return answer_text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION:
    case CL_DEVICE_ILS_WITH_VERSION:
        return Answer{};
    default:
        return std::nullopt;
    }
}

Answer device_info(cl_device_id device, cl_device_info query) {
    require_device(device);
    for (const auto topic : {identity_info, execution_info, memory_limit_info, image_limit_info,
                             language_info, absent_feature_info}) {
        if (std::optional<Answer> found = topic(query)) {
            return std::move(*found);
        }
    }
    fail_unknown_query(query);
}

void get_devices(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                 cl_uint* count) {
    require_platform(platform);
    require(devices != nullptr || count != nullptr, CL_INVALID_VALUE, "both outputs are null");
    // The count is 0 if the type has no device.
    deliver_list({}, room, devices, count);
    require_device_type(type);
    deliver_list({the_device()}, room, devices, count);
}

} // namespace

cl_device_id the_device() {
    static void* const handle = make_handle();
    return static_cast<cl_device_id>(handle);
}

void require_device(cl_device_id device) {
    require(device == the_device(), CL_INVALID_DEVICE, "the device is not one that clGetDeviceIDs gave");
}

void require_devices(cl_uint count, const cl_device_id* devices) {
    require((count == 0) == (devices == nullptr), CL_INVALID_VALUE,
            "the list of devices does not agree with its length of {}", count);
    std::for_each_n(devices, count, require_device);
}

void require_device_type(cl_device_type type) {
    constexpr cl_device_type ours = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_GPU;
    constexpr cl_device_type others = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    require(type == CL_DEVICE_TYPE_ALL || (type & (ours | others)) != 0, CL_INVALID_DEVICE_TYPE,
            "{:#x} is no type of device", type);
    require((type & ours) != 0, CL_DEVICE_NOT_FOUND, "stagesim's only device is a GPU");
}

protocol::Sizes largest_group() {
    const protocol::DeviceDescription& device = simulator().device();
    return {device.group_items, device.group_items, device.group_z};
}

void add_device_functions(cl_icd_dispatch& table) {
    table.clGetDeviceIDs = probe<"clGetDeviceIDs", get_devices>;
    table.clGetDeviceInfo = probe<"clGetDeviceInfo", device_info>;
    // Only sub-devices count their references.
    table.clRetainDevice = table.clRetainDeviceEXT = entry<"clRetainDevice", require_device>;
    table.clReleaseDevice = table.clReleaseDeviceEXT = entry<"clReleaseDevice", require_device>;
}

} // namespace stagesim::tools::icd
