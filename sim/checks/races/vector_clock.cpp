#include "sim/checks/races/vector_clock.hpp"

namespace stagesim::sim::checks {

void Views::join(const Views& other, std::uint32_t fences) {
    // The two spaces mostly have one clock, and then share the result.
    const bool are_spaces_alike = fences == isa::all_fences &&
                                  (*this)[View::local] == (*this)[View::global] &&
                                  other[View::local] == other[View::global];
    for (const View view : all_views) {
        if (view == View::global && are_spaces_alike) {
            (*this)[view] = (*this)[View::local];
        } else if ((fences & fence_of(view)) != 0) {
            (*this)[view].join(other[view]);
        }
    }
}

void VectorClock::join(const VectorClock& other, std::uint32_t fences) {
    Views::join(other, fences);
    if (fences != 0) {
        join_fence_order(other);
    }
}

void VectorClock::join_fence_order(const VectorClock& other) {
    if (!fence_order_) {
        fence_order_ = other.fence_order_;
    } else if (other.fence_order_ && other.fence_order_ != fence_order_) {
        join_fence_order(*other.fence_order_);
    }
}

void VectorClock::join_fence_order(const FenceOrder& other) {
    FenceOrder joined = fence_order_ ? *fence_order_ : FenceOrder{};
    for (const isa::Scope scope : shared_scopes) {
        joined.fenced[scope].join(other.fenced[scope]);
        joined.observed[scope].join(other.observed[scope]);
    }
    if (!fence_order_ || joined != *fence_order_) {
        fence_order_ = std::make_shared<const FenceOrder>(std::move(joined));
    }
}

} // namespace stagesim::sim::checks
