#include "tools/runtime/opencl/commands/transfers.hpp"
#include "tools/runtime/opencl/objects/image.hpp"

// As on a card with memory of its own, mapping copies to the host and unmapping copies back.
namespace stagesim::tools::icd {
namespace {

void* enqueue_map(const Submission& submission, const Enqueueing& how, const Region& region,
                  cl_map_flags flags) {
    constexpr cl_map_flags read_and_write = CL_MAP_READ | CL_MAP_WRITE;
    const bool discards = flags == CL_MAP_WRITE_INVALIDATE_REGION;
    require(discards || (flags & ~read_and_write) == 0, CL_INVALID_VALUE,
            "the flags {:#x} are unknown, or exclude each other", flags);
    Memory& memory = *region.memory;
    prepare(submission, memory);
    if ((flags & CL_MAP_READ) != 0) {
        require_host_may_read(memory);
    }
    if ((flags & ~cl_map_flags{CL_MAP_READ}) != 0) {
        require_host_may_write(memory);
    }
    const Memory::Mapping mapping{region.box, host_view_of(region), /*is_written=*/flags != CL_MAP_READ};
    // Programs also map such a buffer only to get pinned memory.
    const bool may_be_unwritten = mapping.is_written || (memory.flags & CL_MEM_ALLOC_HOST_PTR) != 0;
    enqueue(submission, how, [=](const protocol::Command& command) {
        return discards ? place_mark(command)
                        : simulator().read({command, region.box, may_be_unwritten}, mapping.rows);
    });
    memory.mappings.push_back(mapping);
    return mapping.rows.start;
}

void* map_buffer(const Submission& submission, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                 std::size_t offset, std::size_t bytes) {
    return enqueue_map(submission, {CL_COMMAND_MAP_BUFFER, blocks},
                       buffer_region(find_buffer(buffer), offset, bytes), flags);
}

void* map_image(const Submission& submission, cl_mem handle, cl_bool blocks, cl_map_flags flags,
                const std::size_t* origin, const std::size_t* size, std::size_t* row_pitch,
                std::size_t* slice_pitch) {
    const std::shared_ptr image = find_image(handle);
    const bool has_slices = shape_of(image->type).has_slices();
    require(row_pitch != nullptr && (slice_pitch != nullptr || !has_slices), CL_INVALID_VALUE,
            "the pointer for a pitch is null");
    *row_pitch = image->host_row_pitch;
    if (slice_pitch != nullptr) {
        *slice_pitch = has_slices ? image->host_slice_pitch : 0;
    }
    return enqueue_map(submission, {CL_COMMAND_MAP_IMAGE, blocks}, image_region(image, origin, size), flags);
}

void unmap(const Submission& submission, cl_mem handle, void* pointer) {
    const std::shared_ptr memory = find<Memory>(handle);
    prepare(submission, *memory);
    const auto found = std::ranges::find(memory->mappings, pointer,
                                         [](const Memory::Mapping& mapping) { return mapping.rows.start; });
    require(found != memory->mappings.end(), CL_INVALID_VALUE,
            "the pointer is not that of a mapping of this memory object");
    const Region region{memory, found->box};
    enqueue(submission, {CL_COMMAND_UNMAP_MEM_OBJECT},
            [region, mapping = *found](const protocol::Command& command) {
                return mapping.is_written ? simulator().write({command, region.box}, mapping.rows)
                                          : place_mark(command);
            });
    memory->mappings.erase(found);
}

} // namespace

void add_mapping_commands(cl_icd_dispatch& table) {
    table.clEnqueueMapBuffer = entry<"clEnqueueMapBuffer", map_buffer>;
    table.clEnqueueMapImage = entry<"clEnqueueMapImage", map_image>;
    table.clEnqueueUnmapMemObject = entry<"clEnqueueUnmapMemObject", unmap>;
}

} // namespace stagesim::tools::icd
