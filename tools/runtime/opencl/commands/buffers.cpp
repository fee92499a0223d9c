#include "tools/runtime/opencl/commands/transfers.hpp"

#include <bit>

namespace stagesim::tools::icd {
namespace {

/// The specification lets these commands have no bytes, and then they only order others.
bool enqueue_if_empty(const Submission& submission, const Enqueueing& how, Memory& buffer,
                      std::size_t bytes) {
    if (bytes == 0) {
        prepare(submission, buffer);
        enqueue(submission, how, place_mark);
    }
    return bytes == 0;
}

void read_buffer(const Submission& submission, cl_mem handle, cl_bool blocks, std::size_t offset,
                 std::size_t bytes, void* pointer) {
    const std::shared_ptr buffer = find_buffer(handle);
    const Enqueueing how{CL_COMMAND_READ_BUFFER, blocks};
    const client::HostRows target = host_rows(pointer);
    if (!enqueue_if_empty(submission, how, *buffer, bytes)) {
        enqueue_read(submission, how, buffer_region(buffer, offset, bytes), target);
    }
}

void write_buffer(const Submission& submission, cl_mem handle, cl_bool blocks, std::size_t offset,
                  std::size_t bytes, const void* pointer) {
    const std::shared_ptr buffer = as_target(find_buffer(handle));
    const Enqueueing how{CL_COMMAND_WRITE_BUFFER, blocks};
    const client::HostRows source = host_rows(pointer);
    if (!enqueue_if_empty(submission, how, *buffer, bytes)) {
        enqueue_write(submission, how, buffer_region(buffer, offset, bytes), source);
    }
}

void copy_buffer(const Submission& submission, cl_mem source, cl_mem target, std::size_t source_offset,
                 std::size_t target_offset, std::size_t bytes) {
    const Region to = buffer_region(as_target(find_buffer(target)), target_offset, bytes);
    enqueue_copy(submission, CL_COMMAND_COPY_BUFFER, buffer_region(find_buffer(source), source_offset, bytes),
                 to);
}

void fill_buffer(const Submission& submission, cl_mem handle, const void* pattern, std::size_t pattern_bytes,
                 std::size_t offset, std::size_t bytes) {
    const std::shared_ptr buffer = as_target(find_buffer(handle));
    require(pattern != nullptr, CL_INVALID_VALUE, "the pattern is null");
    require(std::has_single_bit(pattern_bytes) && pattern_bytes <= sizeof(cl_long16), CL_INVALID_VALUE,
            "the pattern's size {} is not a power of two up to {}", pattern_bytes, sizeof(cl_long16));
    require(offset % pattern_bytes == 0 && bytes % pattern_bytes == 0, CL_INVALID_VALUE,
            "the offset {} or the size {} is not a multiple of the pattern's {} bytes", offset, bytes,
            pattern_bytes);
    if (!enqueue_if_empty(submission, {CL_COMMAND_FILL_BUFFER}, *buffer, bytes)) {
        enqueue_fill(submission, CL_COMMAND_FILL_BUFFER, buffer_region(buffer, offset, bytes),
                     std::string(static_cast<const char*>(pattern), pattern_bytes));
    }
}

void read_rectangle(const Submission& submission, cl_mem buffer, cl_bool blocks, const std::size_t* origin,
                    const std::size_t* host_origin, const std::size_t* size, std::size_t row_pitch,
                    std::size_t slice_pitch, std::size_t host_row_pitch, std::size_t host_slice_pitch,
                    void* pointer) {
    const Region source = buffer_region(find_buffer(buffer), {origin, size, row_pitch, slice_pitch});
    enqueue_read(submission, {CL_COMMAND_READ_BUFFER_RECT, blocks}, source,
                 host_rows(pointer, box_of({host_origin, size, host_row_pitch, host_slice_pitch})));
}

void write_rectangle(const Submission& submission, cl_mem buffer, cl_bool blocks, const std::size_t* origin,
                     const std::size_t* host_origin, const std::size_t* size, std::size_t row_pitch,
                     std::size_t slice_pitch, std::size_t host_row_pitch, std::size_t host_slice_pitch,
                     const void* pointer) {
    const Region target =
        buffer_region(as_target(find_buffer(buffer)), {origin, size, row_pitch, slice_pitch});
    enqueue_write(submission, {CL_COMMAND_WRITE_BUFFER_RECT, blocks}, target,
                  host_rows(pointer, box_of({host_origin, size, host_row_pitch, host_slice_pitch})));
}

void copy_rectangle(const Submission& submission, cl_mem source, cl_mem target,
                    const std::size_t* source_origin, const std::size_t* target_origin,
                    const std::size_t* size, std::size_t source_row_pitch, std::size_t source_slice_pitch,
                    std::size_t target_row_pitch, std::size_t target_slice_pitch) {
    const Region to = buffer_region(as_target(find_buffer(target)),
                                    {target_origin, size, target_row_pitch, target_slice_pitch});
    const Region from =
        buffer_region(find_buffer(source), {source_origin, size, source_row_pitch, source_slice_pitch});
    require(source != target || from.box.row_pitch == to.box.row_pitch ||
                from.box.slice_pitch == to.box.slice_pitch,
            CL_INVALID_VALUE, "within one buffer, both the row pitches and the slice pitches differ");
    enqueue_copy(submission, CL_COMMAND_COPY_BUFFER_RECT, from, to);
}

/// There is one device, so nothing has to move.
void migrate(const Submission& submission, cl_uint count, const cl_mem* objects,
             cl_mem_migration_flags flags) {
    require(count > 0 && objects != nullptr, CL_INVALID_VALUE, "the list of memory objects is empty");
    constexpr cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    require((flags & ~known) == 0, CL_INVALID_VALUE, "some of the flags {:#x} are unknown", flags);
    for (cl_mem object : std::span(objects, count)) {
        prepare(submission, *find<Memory>(object));
    }
    enqueue(submission, {CL_COMMAND_MIGRATE_MEM_OBJECTS}, place_mark);
}

} // namespace

void add_buffer_commands(cl_icd_dispatch& table) {
    table.clEnqueueReadBuffer = entry<"clEnqueueReadBuffer", read_buffer>;
    table.clEnqueueWriteBuffer = entry<"clEnqueueWriteBuffer", write_buffer>;
    table.clEnqueueCopyBuffer = entry<"clEnqueueCopyBuffer", copy_buffer>;
    table.clEnqueueFillBuffer = entry<"clEnqueueFillBuffer", fill_buffer>;
    table.clEnqueueReadBufferRect = entry<"clEnqueueReadBufferRect", read_rectangle>;
    table.clEnqueueWriteBufferRect = entry<"clEnqueueWriteBufferRect", write_rectangle>;
    table.clEnqueueCopyBufferRect = entry<"clEnqueueCopyBufferRect", copy_rectangle>;
    table.clEnqueueMigrateMemObjects = entry<"clEnqueueMigrateMemObjects", migrate>;
}

} // namespace stagesim::tools::icd
