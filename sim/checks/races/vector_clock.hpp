#pragma once

#include "isa/program/instruction.hpp"
#include "sim/checks/races/clock.hpp"

namespace stagesim::sim::checks {

/// The views of memory that are ordered separately. Fence flags choose among the address spaces, and a bulk
/// copy sees an ordinary access only through a proxy fence.
enum class View : std::uint8_t {
    local,
    global,
    local_by_async_proxy,
    global_by_async_proxy,
    /// Who has waited for whom, whether or not that made any write visible. See Ordering::view_of_waits.
    waits,
};

inline constexpr std::array all_views{View::local, View::global, View::local_by_async_proxy,
                                      View::global_by_async_proxy, View::waits};

constexpr View view_of(isa::Space space) {
    return space == isa::Space::local ? View::local : View::global;
}

constexpr bool is_generic(View view) {
    return view != View::local_by_async_proxy && view != View::global_by_async_proxy;
}

constexpr View by_async_proxy(View view) {
    return view == View::local ? View::local_by_async_proxy : View::global_by_async_proxy;
}

/// The fence flags of which any orders this view.
constexpr std::uint32_t fence_of(View view) {
    if (view == View::waits) {
        return isa::all_fences;
    }
    return view == View::local || view == View::local_by_async_proxy ? isa::local_fence : isa::global_fence;
}

/// The scopes within which work-items can synchronise, narrowest first.
inline constexpr std::array shared_scopes{isa::Scope::wavefront, isa::Scope::work_group, isa::Scope::cluster,
                                          isa::Scope::device};

/// A value for each of the shared_scopes.
template <class T>
class ByScope {
public:
    const T& operator[](isa::Scope scope) const { return values_[position_of(scope)]; }
    T& operator[](isa::Scope scope) { return values_[position_of(scope)]; }
    bool operator==(const ByScope&) const = default;

private:
    static constexpr unsigned position_of(isa::Scope scope) {
        return static_cast<unsigned>(scope) - static_cast<unsigned>(shared_scopes.front());
    }

    std::array<T, shared_scopes.size()> values_{};
};

/// A set of accesses: a clock for each view of memory.
class Views {
public:
    const ViewClock& operator[](View view) const { return clocks_[static_cast<unsigned>(view)]; }
    ViewClock& operator[](View view) { return clocks_[static_cast<unsigned>(view)]; }
    /// Joins the views that the fence flags name.
    void join(const Views& other, std::uint32_t fences = isa::all_fences);
    bool operator==(const Views&) const = default;

private:
    std::array<ViewClock, all_views.size()> clocks_;
};

/// What is certain about PTX's order of sequentially consistent fences. One such fence synchronises with
/// every later one. It is certainly the earlier if it happens before a write whose reader happens before the
/// other.
struct FenceOrder {
    /// The accesses behind the fences that happen before this point.
    ByScope<Views> fenced;
    /// What was `fenced` for the writes that were read before this point. The next fence acquires it.
    ByScope<Views> observed;

    bool operator==(const FenceOrder&) const = default;
};

/// All that happens before some point.
class VectorClock : public Views {
public:
    void join(const VectorClock& other, std::uint32_t fences = isa::all_fences);

    /// Null in most kernels, which have no such fences.
    const FenceOrder* fence_order() const { return fence_order_.get(); }
    void join_fence_order(const VectorClock& other);
    void join_fence_order(const FenceOrder& other);
    void forget_fence_order() { fence_order_.reset(); }

    bool operator==(const VectorClock&) const = default;

private:
    std::shared_ptr<const FenceOrder> fence_order_;
};

} // namespace stagesim::sim::checks
