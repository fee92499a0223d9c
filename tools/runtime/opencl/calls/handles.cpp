#include "tools/runtime/opencl/calls/handles.hpp"

#include <deque>
#include <unordered_map>

namespace stagesim::tools::icd {
namespace {

struct Handles {
    /// A handle points to one of these.
    std::deque<const cl_icd_dispatch*> words;
    std::unordered_map<const void*, Object*> living;
    /// The memory that released buffers and images had.
    std::unordered_map<const void*, protocol::Box> freed;
};

Handles& handles() {
    static auto& all = *new Handles;
    return all;
}

} // namespace

void* make_handle() {
    return static_cast<void*>(&handles().words.emplace_back(&dispatch_table()));
}

Object::Object(const Kind& kind) : kind_(kind), handle_(make_handle()) {
    handles().living.emplace(handle_, this);
}

Object::~Object() {
    handles().living.erase(handle_);
    while (!last_callbacks_.empty()) {
        Call::current().call_back(std::move(last_callbacks_.back()));
        last_callbacks_.pop_back();
    }
}

std::shared_ptr<Object> Object::find(const void* handle, const Kind& kind) {
    if (handle == nullptr) {
        fail(kind.invalid, "the {} is null{}", kind.noun, Call::note_null(kind));
    }
    if (const auto living = handles().living.find(handle); living != handles().living.end()) {
        Object& object = *living->second;
        require(&object.kind_ == &kind, kind.invalid, "the handle of the {} is that of a {}", kind.noun,
                object.kind_.noun);
        return object.shared_from_this();
    }
    if (const auto freed = handles().freed.find(handle); freed != handles().freed.end()) {
        throw Failure{kind.invalid, "the memory object was released", freed->second.address,
                      freed->second.row_bytes};
    }
    fail(kind.invalid, "the {} was released, or never made", kind.noun);
}

void Object::retain() {
    ++references_;
    self_ = shared_from_this();
}

void Object::release() {
    require(references_ > 0, kind_.invalid, "the {} was released more often than it was retained",
            kind_.noun);
    if (--references_ == 0) {
        self_.reset();
    }
}

void Object::remember_freed(protocol::Address address, std::uint64_t bytes) const {
    handles().freed.emplace(handle_, protocol::Box{address, bytes});
}

} // namespace stagesim::tools::icd
