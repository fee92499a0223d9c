#pragma once

#include "sim/checks/checked_launch.hpp"

// Works out whether a launch would do the same with other contents in its buffers, and in another order of
// its atomics. If so, one clean run proves it clean for all of them. The analysis pays no regard to the order
// of the instructions, so it may find a dependence that is none, and never misses one.
namespace stagesim::sim::checks {

/// The ways in which data can come to decide a verdict.
enum class Flow : std::uint8_t {
    addresses,
    branches,
    divisors,
    /// A branch chooses among the assignments of a variable.
    choices,
    /// A value is stored and loaded again.
    memory,
    copies,
    /// A value passes to another work-item by a shuffle or the like.
    exchanges,
    /// Data decides whether an unwritten value is used.
    unwritten_values,
    atomics,
    /// What an atomic orders depends on which work-item comes to it first.
    hand_overs,
};

struct DataQuestion {
    /// By position in the AddressSpace: the arrays that may hold anything.
    std::vector<bool> is_free;
    /// By instruction: loads that may give anything where their array can be unwritten. It may be empty.
    std::vector<bool> loads_anything{};
    /// Whether the launch made any unwritten value.
    bool has_unwritten_values = false;
    bool accepts_equal_stores = false;
    /// Flows not to follow. With any, the answer proves nothing.
    std::set<Flow> ignored{};

    bool operator==(const DataQuestion&) const = default;
};

/// The first place at which data starts to matter.
struct Dependence {
    std::uint32_t instruction = 0;
    /// Such as "an address depends on what idx holds".
    std::string text;
};

/// For DataQuestion::is_free: every buffer and variable whose contents the kernel's source does not fix.
std::vector<bool> all_buffers(const CheckedLaunch& launch);

std::optional<Dependence> find_dependence(const CheckedLaunch& launch, const DataQuestion& question);

} // namespace stagesim::sim::checks
