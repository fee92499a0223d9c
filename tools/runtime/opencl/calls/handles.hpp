#pragma once

#include "tools/runtime/opencl/calls/call.hpp"

#include <memory>

// The objects that a program names by handles, and their lifetimes.
namespace stagesim::tools::icd {

/// The loader finds the platform's functions here, through the first word of any handle.
const cl_icd_dispatch& dispatch_table();

template <class Handle>
inline constexpr Kind kind_of{"pointer", CL_INVALID_VALUE, /*null_use_is_seen=*/false};
template <>
inline constexpr Kind kind_of<cl_context>{"context", CL_INVALID_CONTEXT, /*null_use_is_seen=*/false};
template <>
inline constexpr Kind kind_of<cl_command_queue>{"queue", CL_INVALID_COMMAND_QUEUE,
                                                /*null_use_is_seen=*/false};
template <>
inline constexpr Kind kind_of<cl_mem>{"memory object", CL_INVALID_MEM_OBJECT};
template <>
inline constexpr Kind kind_of<cl_sampler>{"sampler", CL_INVALID_SAMPLER};
template <>
inline constexpr Kind kind_of<cl_program>{"program", CL_INVALID_PROGRAM};
template <>
inline constexpr Kind kind_of<cl_kernel>{"kernel", CL_INVALID_KERNEL};
template <>
inline constexpr Kind kind_of<cl_event>{"event", CL_INVALID_EVENT};

/// A new handle. Its memory is never freed or used again, since the loader reads even a released one.
void* make_handle();

/// It lives while the program has a reference to it, or another object or a held command needs it.
class Object : public std::enable_shared_from_this<Object> {
public:
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object();

    /// Fails unless the handle is that of a living object of the kind.
    static std::shared_ptr<Object> find(const void* handle, const Kind& kind);

    cl_uint references() const { return references_; }
    void retain();
    void release();

    /// The callbacks run when the object has gone, the latest first.
    void on_destruction(std::function<void()> callback) { last_callbacks_.push_back(std::move(callback)); }

protected:
    explicit Object(const Kind& kind);

    void* untyped_handle() const { return handle_; }
    /// From now on, a use of the handle is a use of this memory after it was freed.
    void remember_freed(protocol::Address address, std::uint64_t bytes) const;

private:
    const Kind& kind_;
    void* handle_;
    cl_uint references_ = 0;
    /// Set while the program has references.
    std::shared_ptr<Object> self_;
    std::vector<std::function<void()>> last_callbacks_;
};

template <class HandleType>
class ObjectWith : public Object {
public:
    using Handle = HandleType;

    Handle handle() const { return static_cast<Handle>(untyped_handle()); }

protected:
    ObjectWith() : Object(kind_of<Handle>) {}
};

template <class Type>
std::shared_ptr<Type> find(typename Type::Handle handle) {
    return std::static_pointer_cast<Type>(Object::find(handle, kind_of<typename Type::Handle>));
}

/// Gives the program its first reference.
template <class Type>
typename Type::Handle hand_over(const std::shared_ptr<Type>& object) {
    object->retain();
    return object->handle();
}

template <class Type>
void retain(typename Type::Handle handle) {
    find<Type>(handle)->retain();
}

template <class Type>
void release(typename Type::Handle handle) {
    find<Type>(handle)->release();
}

template <class Type>
void set_destructor_callback(typename Type::Handle handle, void (*callback)(typename Type::Handle, void*),
                             void* user_data) {
    const std::shared_ptr object = find<Type>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    object->on_destruction([=] { callback(handle, user_data); });
}

} // namespace stagesim::tools::icd
