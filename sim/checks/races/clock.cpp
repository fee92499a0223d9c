#include "sim/checks/races/clock.hpp"

#include "sim/memory/lanes.hpp"

#include <algorithm>

namespace stagesim::sim::checks {
namespace {

constexpr std::uint64_t block_key(std::uint32_t group, std::uint32_t actor) {
    return std::uint64_t{group} << 32 | actor / ViewClock::block_actors;
}

constexpr std::uint64_t bits_above(std::uint64_t key, std::uint64_t bit) {
    return key & ~(bit | (bit - 1));
}

} // namespace

struct ViewClock::Node {
    /// A leaf's key, or the bits above `branch_bit` that all keys below share.
    std::uint64_t prefix = 0;
    /// The key bit that chooses between `low` and `high`; 0 in a leaf.
    std::uint64_t branch_bit = 0;
    Tree low;
    Tree high;
    std::array<Time, block_actors> times{};
};

ViewClock::ViewClock(std::uint32_t group, std::uint32_t first, std::uint64_t actors, Time time)
    : latest_(actors != 0 ? time : 0) {
    std::shared_ptr<Node> leaf;
    for (const unsigned bit : memory::EachLane(actors)) {
        const std::uint32_t actor = first + bit;
        if (!leaf || leaf->prefix != block_key(group, actor)) {
            root_ = joined(root_, leaf);
            leaf = std::make_shared<Node>(Node{block_key(group, actor)});
        }
        leaf->times[actor % block_actors] = time;
    }
    root_ = joined(root_, leaf);
}

Time ViewClock::at(std::uint32_t group, std::uint32_t actor) const {
    const std::uint64_t key = block_key(group, actor);
    const Node* node = root_.get();
    while (node != nullptr && node->branch_bit != 0) {
        node = ((key & node->branch_bit) != 0 ? node->high : node->low).get();
    }
    return node != nullptr && node->prefix == key ? node->times[actor % block_actors] : 0;
}

ViewClock::Tree ViewClock::joined_leaves(const Tree& one, const Tree& other) {
    Node leaf{one->prefix};
    for (unsigned actor = 0; actor < block_actors; ++actor) {
        leaf.times[actor] = std::max(one->times[actor], other->times[actor]);
    }
    if (leaf.times == other->times) {
        return other;
    }
    return leaf.times == one->times ? one : std::make_shared<Node>(std::move(leaf));
}

ViewClock::Tree ViewClock::with_children(const Tree& branch, Tree low, Tree high) {
    if (low == branch->low && high == branch->high) {
        return branch;
    }
    return std::make_shared<Node>(Node{branch->prefix, branch->branch_bit, std::move(low), std::move(high)});
}

ViewClock::Tree ViewClock::joined(const Tree& one, const Tree& other) {
    if (!one || !other || one == other) {
        return one ? one : other;
    }
    if (one->branch_bit == other->branch_bit && one->prefix == other->prefix) {
        if (one->branch_bit == 0) {
            return joined_leaves(one, other);
        }
        Tree low = joined(one->low, other->low);
        Tree high = joined(one->high, other->high);
        const bool is_other = low == other->low && high == other->high;
        return is_other ? other : with_children(one, std::move(low), std::move(high));
    }
    const Tree& upper = one->branch_bit > other->branch_bit ? one : other;
    const Tree& lower = one->branch_bit > other->branch_bit ? other : one;
    if (upper->branch_bit > lower->branch_bit &&
        bits_above(lower->prefix, upper->branch_bit) == upper->prefix) {
        if ((lower->prefix & upper->branch_bit) != 0) {
            return with_children(upper, upper->low, joined(upper->high, lower));
        }
        return with_children(upper, joined(upper->low, lower), upper->high);
    }
    const std::uint64_t bit = std::bit_floor(one->prefix ^ other->prefix);
    const bool is_one_high = (one->prefix & bit) != 0;
    return std::make_shared<Node>(
        Node{bits_above(one->prefix, bit), bit, is_one_high ? other : one, is_one_high ? one : other});
}

} // namespace stagesim::sim::checks
