#include "tools/runtime/opencl/objects/memory.hpp"

#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/device.hpp"

#include <bit>
#include <utility>

namespace stagesim::tools::icd {
namespace {

constexpr cl_mem_flags kernel_access_flags = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags host_access_flags =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags host_pointer_flags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

protocol::Permission permission_of(cl_mem_flags flags) {
    if ((flags & CL_MEM_READ_ONLY) != 0) {
        return protocol::Permission::read_only;
    }
    return (flags & CL_MEM_WRITE_ONLY) != 0 ? protocol::Permission::write_only
                                            : protocol::Permission::read_write;
}

/// A part may be allowed less than its buffer, but not more.
cl_mem_flags inherit_flags(cl_mem_flags own, cl_mem_flags parent) {
    require_valid_flags(own);
    require((own & host_pointer_flags) == 0, CL_INVALID_VALUE,
            "a part of a buffer takes no host pointer flags");
    const auto inherit = [&](cl_mem_flags group) {
        return (own & group) != 0 ? own & group : parent & group;
    };
    const cl_mem_flags kernel = inherit(kernel_access_flags);
    const cl_mem_flags host = inherit(host_access_flags);
    const bool kernel_is_within =
        permission_of(parent) == protocol::Permission::read_write || (parent & kernel) != 0;
    const bool host_is_within =
        (parent & host_access_flags) == 0 || (parent & host) != 0 || host == CL_MEM_HOST_NO_ACCESS;
    require(kernel_is_within && host_is_within, CL_INVALID_VALUE,
            "the flags allow what those of the buffer forbid");
    return kernel | host | (parent & host_pointer_flags);
}

cl_mem create_buffer_with_properties(cl_context context, const cl_mem_properties* properties,
                                     cl_mem_flags flags, std::size_t bytes, void* pointer) {
    const auto buffer = std::make_shared<Memory>();
    buffer->context = find<Context>(context);
    buffer->properties = {properties, {}, CL_INVALID_PROPERTY};
    buffer->set_flags(flags, pointer);
    require(bytes > 0 && bytes <= simulator().device().memory_bytes, CL_INVALID_BUFFER_SIZE,
            "the size is {} bytes, and a buffer has from 1 to {}", bytes, simulator().device().memory_bytes);
    buffer->bytes = bytes;
    buffer->allocate(pointer);
    return hand_over(buffer);
}

cl_mem create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* pointer) {
    return create_buffer_with_properties(context, nullptr, flags, bytes, pointer);
}

cl_mem create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* details) {
    const std::shared_ptr buffer = find_buffer(handle);
    require(!buffer->parent, CL_INVALID_MEM_OBJECT, "the buffer is a sub-buffer itself");
    require(type == CL_BUFFER_CREATE_TYPE_REGION && details != nullptr, CL_INVALID_VALUE,
            "no region is given");
    const auto [origin, bytes] = *static_cast<const cl_buffer_region*>(details);
    require(bytes > 0, CL_INVALID_BUFFER_SIZE, "the region is empty");
    require(origin <= buffer->bytes && bytes <= buffer->bytes - origin, CL_INVALID_VALUE,
            "the {} bytes from {} on do not lie within the buffer's {}", bytes, origin, buffer->bytes);
    require(origin % limits::base_alignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET,
            "the origin {} is not a multiple of {}", origin, limits::base_alignment);
    const auto part = std::make_shared<Memory>();
    part->context = buffer->context;
    part->bytes = bytes;
    part->become_part_of(buffer, origin, flags);
    return hand_over(part);
}

Answer memory_info(cl_mem handle, cl_mem_info query) {
    const std::shared_ptr memory = find<Memory>(handle);
    switch (query) {
    case CL_MEM_TYPE:
        return answer<cl_mem_object_type>(memory->type);
    case CL_MEM_FLAGS:
        return answer<cl_mem_flags>(memory->flags);
    case CL_MEM_SIZE:
        return answer<std::size_t>(memory->bytes);
    case CL_MEM_HOST_PTR:
        return answer<void*>(memory->host_pointer);
    case CL_MEM_MAP_COUNT:
        return answer<cl_uint>(memory->mappings.size());
    case CL_MEM_REFERENCE_COUNT:
        return answer<cl_uint>(memory->references());
    case CL_MEM_CONTEXT:
        return answer<cl_context>(memory->context->handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return answer<cl_mem>(memory->parent ? memory->parent->handle() : nullptr);
    case CL_MEM_OFFSET:
        return answer<std::size_t>(memory->offset);
    case CL_MEM_USES_SVM_POINTER:
        return answer<cl_bool>(CL_FALSE);
    case CL_MEM_PROPERTIES:
        return answer_list(memory->properties.as_given());
    default:
        fail_unknown_query(query);
    }
}

} // namespace

Memory::~Memory() {
    if (address != 0) {
        // OpenCL keeps the memory until its commands end, so this belongs to no queue and races with none.
        simulator().free({.command = {.site = Call::current().site()}, .address = address});
        remember_freed(address, bytes);
        context->writable.erase(address);
    }
}

void Memory::set_flags(cl_mem_flags new_flags, void* pointer) {
    require_valid_flags(new_flags);
    const bool needs_pointer = (new_flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0;
    require(needs_pointer || pointer == nullptr, CL_INVALID_HOST_PTR,
            "there is a host pointer, but neither CL_MEM_USE_HOST_PTR nor CL_MEM_COPY_HOST_PTR");
    require(!needs_pointer || pointer != nullptr, CL_INVALID_HOST_PTR,
            "the flags need a host pointer, and it is null");
    flags = new_flags == 0 ? CL_MEM_READ_WRITE : new_flags;
    if ((flags & CL_MEM_USE_HOST_PTR) != 0) {
        host_pointer = static_cast<std::byte*>(pointer);
    }
}

void Memory::allocate(void* initial_contents) {
    address = simulator().allocate(
        {.site = Call::current().site(), .bytes = bytes, .permission = permission_of(flags)});
    require(address != 0, CL_MEM_OBJECT_ALLOCATION_FAILURE,
            "the device's memory has no room for {} more bytes", bytes);
    if ((flags & CL_MEM_READ_ONLY) == 0) {
        context->writable.insert(address);
    }
    awaits_upload_ = host_pointer != nullptr;
    if ((flags & CL_MEM_COPY_HOST_PTR) != 0) {
        upload(initial_contents);
    }
    if (host_pointer == nullptr) {
        host_row_pitch = layout.row_pitch;
        host_slice_pitch = layout.slice_pitch;
    }
}

void Memory::become_part_of(const std::shared_ptr<Memory>& buffer, std::size_t start,
                            cl_mem_flags own_flags) {
    flags = inherit_flags(own_flags, buffer->flags);
    parent = buffer;
    offset = start;
    host_pointer = buffer->host_pointer == nullptr ? nullptr : buffer->host_pointer + start;
    address = simulator()
                  .ask(protocol::AllocateView{Call::current().site(), buffer->address + start, bytes,
                                              permission_of(flags)})
                  .address;
    require(address != 0, CL_MEM_OBJECT_ALLOCATION_FAILURE, "the device has too many memory objects");
}

void Memory::upload(void* contents) const {
    const protocol::Box whole = is_image() ? protocol::Box{address,      layout.row_pitch, layout.height,
                                                           layout.depth, layout.row_pitch, layout.slice_pitch}
                                           : protocol::Box{address, bytes};
    simulator().write({.command = {.site = Call::current().site()}, .target = whole},
                      {contents, host_row_pitch, host_slice_pitch});
}

void Memory::make_resident() {
    if (parent) {
        parent->make_resident();
    } else if (std::exchange(awaits_upload_, false)) {
        upload(host_pointer);
    }
}

std::byte* Memory::host_view() {
    if (host_pointer != nullptr) {
        return host_pointer;
    }
    if (parent) {
        return parent->host_view() + offset;
    }
    if (!staging_) {
        constexpr std::size_t page_bytes = 4096;
        const std::size_t pages = (bytes + page_bytes - 1) / page_bytes;
        staging_.reset(static_cast<std::byte*>(std::aligned_alloc(page_bytes, pages * page_bytes)));
        require(staging_ != nullptr, CL_MAP_FAILURE, "the host has no room for {} more bytes", bytes);
    }
    return staging_.get();
}

void require_valid_flags(cl_mem_flags flags) {
    require((flags & ~(kernel_access_flags | host_access_flags | host_pointer_flags)) == 0, CL_INVALID_VALUE,
            "some of the flags {:#x} are unknown", flags);
    const bool uses_pointer_alone =
        (flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & host_pointer_flags) == CL_MEM_USE_HOST_PTR;
    require(std::popcount(flags & kernel_access_flags) <= 1 &&
                std::popcount(flags & host_access_flags) <= 1 && uses_pointer_alone,
            CL_INVALID_VALUE, "some of the flags {:#x} exclude each other", flags);
}

std::shared_ptr<Memory> find_buffer(cl_mem handle) {
    std::shared_ptr memory = find<Memory>(handle);
    require(!memory->is_image(), CL_INVALID_MEM_OBJECT, "an image is given for a buffer");
    return memory;
}

std::shared_ptr<Memory> find_image(cl_mem handle) {
    std::shared_ptr memory = find<Memory>(handle);
    require(memory->is_image(), CL_INVALID_MEM_OBJECT, "a buffer is given for an image");
    return memory;
}

void add_memory_functions(cl_icd_dispatch& table) {
    table.clCreateBuffer = entry<"clCreateBuffer", create_buffer>;
    table.clCreateBufferWithProperties = entry<"clCreateBufferWithProperties", create_buffer_with_properties>;
    table.clCreateSubBuffer = entry<"clCreateSubBuffer", create_sub_buffer>;
    table.clRetainMemObject = entry<"clRetainMemObject", retain<Memory>>;
    table.clReleaseMemObject = entry<"clReleaseMemObject", release<Memory>>;
    table.clGetMemObjectInfo = probe<"clGetMemObjectInfo", memory_info>;
    table.clSetMemObjectDestructorCallback =
        entry<"clSetMemObjectDestructorCallback", set_destructor_callback<Memory>>;
}

} // namespace stagesim::tools::icd
