#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

namespace stagesim::sim::model {

using Cycle = std::int64_t;
inline constexpr Cycle never = std::numeric_limits<Cycle>::max();

/// A resource that serves in the order of arrival. Time is booked when an instruction issues, so the end of
/// every access is known at once and needs no event of its own.
class Server {
public:
    /// Returns the time at which the service starts.
    double book(double now, double cycles) {
        const double start = std::max(now, free_);
        free_ = start + cycles;
        busy_ += cycles;
        return start;
    }
    void block_until(double time) { free_ = std::max(free_, time); }

    double free_at() const { return free_; }
    double busy_cycles() const { return busy_; }

private:
    double free_ = 0;
    double busy_ = 0;
};

/// The share of the recent past for which a resource was busy.
class Load {
public:
    void add(double now, double cycles) {
        load_ = load_ * window / (window + now - time_) + cycles / window;
        time_ = now;
    }
    /// The share of the loaded latency that applies; it grows slowly at first, as the wait in a queue does.
    double congestion() const { return std::min(load_ * load_, 1.0); }

private:
    static constexpr double window = 1000;

    double load_ = 0;
    double time_ = 0;
};

/// A queue of limited size, which stores when each entry leaves. It has at least one place.
class BoundedQueue {
public:
    explicit BoundedQueue(unsigned places) : leaves_(places) {}

    Cycle has_room_at() const { return leaves_[oldest_]; }
    void push(Cycle leaves) {
        leaves_[oldest_] = leaves;
        oldest_ = oldest_ + 1 == leaves_.size() ? 0 : oldest_ + 1;
    }

private:
    std::vector<Cycle> leaves_;
    std::size_t oldest_ = 0;
};

} // namespace stagesim::sim::model
