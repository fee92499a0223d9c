#pragma once

#include "isa/program/image.hpp"
#include "tools/runtime/opencl/objects/context.hpp"

#include <cstdlib>

namespace stagesim::tools::icd {

/// A buffer, a sub-buffer or an image.
class Memory : public ObjectWith<cl_mem> {
public:
    /// A part that the program has mapped.
    struct Mapping {
        protocol::Box box;
        client::HostRows rows;
        bool is_written = false;
    };

    ~Memory() override;

    /// Takes the flags and the host pointer of a new object, and fails if they do not agree.
    void set_flags(cl_mem_flags new_flags, void* pointer);
    /// Gives the object memory of its own, once its flags, size and layouts are set.
    void allocate(void* initial_contents);
    /// Makes the object a part of a buffer instead, whose flags it inherits.
    void become_part_of(const std::shared_ptr<Memory>& buffer, std::size_t start, cl_mem_flags own_flags);

    /// Call it before a command uses the object. As on a card, only the first use reads the host's memory of
    /// CL_MEM_USE_HOST_PTR.
    void make_resident();
    /// Where the host sees the first byte while it is mapped.
    std::byte* host_view();
    /// The object that owns the memory, and where this one starts in it.
    const Memory& owner() const { return parent ? parent->owner() : *this; }
    std::size_t offset_in_owner() const { return parent ? offset + parent->offset_in_owner() : 0; }

    bool is_image() const { return type != CL_MEM_OBJECT_BUFFER; }

    std::shared_ptr<Context> context;
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    cl_mem_flags flags = 0;
    Properties<cl_mem_properties> properties;
    std::size_t bytes = 0;
    protocol::Address address = 0;
    /// Set with CL_MEM_USE_HOST_PTR.
    std::byte* host_pointer = nullptr;
    /// The buffer of a sub-buffer, or of an image that was made from one.
    std::shared_ptr<Memory> parent;
    std::size_t offset = 0;
    std::vector<Mapping> mappings;

    /// For an image: how it lies on the device, and its pitches in the host's view.
    isa::ImageLayout layout;
    std::size_t host_row_pitch = 0;
    std::size_t host_slice_pitch = 0;

private:
    void upload(void* contents) const;

    bool awaits_upload_ = false;
    /// The host's view of an object that has no host pointer.
    std::unique_ptr<std::byte, void (*)(void*)> staging_{nullptr, std::free};
};

/// Fails if there are unknown flags, or some that exclude each other.
void require_valid_flags(cl_mem_flags flags);

/// These fail for the other sort of memory object.
std::shared_ptr<Memory> find_buffer(cl_mem handle);
std::shared_ptr<Memory> find_image(cl_mem handle);

} // namespace stagesim::tools::icd
