#pragma once

#include "tools/runtime/opencl/objects/memory.hpp"

// The parts of memory objects that commands name. These functions fail for a part that is empty or does not
// lie within its object.
namespace stagesim::tools::icd {

struct Region {
    std::shared_ptr<Memory> memory;
    protocol::Box box;
};

/// A box of bytes as the API gives it. A pitch of 0 stands for one without gaps.
struct Rectangle {
    const std::size_t* origin = nullptr;
    const std::size_t* size = nullptr;
    std::size_t row_pitch = 0;
    std::size_t slice_pitch = 0;
};

/// The box, with its offset in place of an address.
protocol::Box box_of(const Rectangle& rectangle);

Region buffer_region(const std::shared_ptr<Memory>& buffer, std::size_t offset, std::size_t bytes);
Region buffer_region(const std::shared_ptr<Memory>& buffer, const Rectangle& rectangle);
/// The origin and the size count texels.
Region image_region(const std::shared_ptr<Memory>& image, const std::size_t* origin, const std::size_t* size);

/// Whether two regions have a byte in common, also through different sub-buffers.
bool overlap(const Region& first, const Region& second);

/// Where the region lies in the host's view of its object.
client::HostRows host_view_of(const Region& region);

} // namespace stagesim::tools::icd
