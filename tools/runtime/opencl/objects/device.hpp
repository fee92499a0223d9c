#pragma once

#include "tools/runtime/protocol/messages.hpp"

#include <CL/cl_icd.h>

namespace stagesim::tools::icd {

/// The limits that no device file gives. They are those of recent cards.
namespace limits {
/// Of a sub-buffer's origin, in bytes: the size of `long16`, the largest type.
inline constexpr std::size_t base_alignment = 128;
/// In texels. The first is for 1D images too.
inline constexpr std::size_t image2d_side = 16'384;
inline constexpr std::size_t image3d_side = 2'048;
inline constexpr std::size_t image_layers = 2'048;
inline constexpr std::size_t image_buffer_width = std::size_t{1} << 27;
} // namespace limits

inline constexpr cl_command_queue_properties supported_queue_properties =
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

cl_device_id the_device();
void require_device(cl_device_id device);
/// For the functions that take a list of devices, in which none stands for all.
void require_devices(cl_uint count, const cl_device_id* devices);
/// Fails unless the type takes in a GPU.
void require_device_type(cl_device_type type);

/// The most work-items of a work-group along each dimension.
protocol::Sizes largest_group();

} // namespace stagesim::tools::icd
