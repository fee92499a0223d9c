#pragma once

#include "tools/runtime/cuda/core/call.hpp"

#include <map>

namespace stagesim::tools::cudart {

inline Address address_of(const void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

template <class Pointer = void*>
Pointer pointer_to(Address address) {
    return reinterpret_cast<Pointer>(address); // NOLINT(performance-no-int-to-ptr)
}

/// A handle is a number that is never used again, so a stale or made-up one gives an error and not a crash.
inline Address new_handle_number() {
    // The smallest numbers name the default streams.
    static Address last = 0x1000;
    return ++last;
}

/// The live objects of one kind. `Object::noun` names the kind, and `Object::Handle` is the API's type for
/// it.
template <class Object>
class Handles {
public:
    using Handle = typename Object::Handle;

    Handle add(Object object) {
        const auto handle = pointer_to<Handle>(new_handle_number());
        objects_.emplace(handle, std::move(object));
        return handle;
    }

    Object* find(Handle handle) {
        const auto found = objects_.find(handle);
        return found == objects_.end() ? nullptr : &found->second;
    }

    Object& at(Handle handle) {
        Object* const object = find(handle);
        if (object == nullptr) {
            fail(cudaErrorInvalidResourceHandle, "the {} was never created, or has been destroyed",
                 Object::noun);
        }
        return *object;
    }

    void remove(Handle handle) {
        at(handle);
        objects_.erase(handle);
    }

    void clear() { objects_.clear(); }
    auto begin() { return objects_.begin(); }
    auto end() { return objects_.end(); }

private:
    std::map<Handle, Object> objects_;
};

template <class Object>
Handles<Object>& all() {
    return the<Handles<Object>>();
}

} // namespace stagesim::tools::cudart
