#pragma once

#include <stagesim/profile.hpp>

#include <algorithm>

namespace stagesim::sim::trace {

inline constexpr std::uint32_t no_instruction = ~std::uint32_t{0};

/// The running sums of one instruction.
struct Account {
    struct Cause {
        std::uint32_t index = 0;
        Stall reason = Stall::dependency;
        double cycles = 0;
    };

    // From the trace:
    double executed = 0;
    double active_lanes = 0;
    double local_passes = 0;
    double ideal_local_passes = 0;
    double global_transactions = 0;
    double ideal_global_transactions = 0;
    double global_bytes = 0;

    // From the model:
    double issued = 0;
    std::array<double, stall_reasons.size()> stalls{};
    std::array<double, stall_reasons.size()> exposed{};
    std::vector<Cause> causes;
    /// For a copy: its cycles in flight, and those of them in which something waited for it.
    double in_flight = 0;
    double waited_for = 0;

    void blame(std::uint32_t cause, Stall reason, double cycles) {
        for (Cause& known : causes) {
            if (known.index == cause && known.reason == reason) {
                known.cycles += cycles;
                return;
            }
        }
        causes.push_back({cause, reason, cycles});
    }

    /// Adds another account this many times.
    void add(const Account& other, double times);
};

struct Ledger {
    explicit Ledger(std::size_t instructions) : accounts(instructions) {}

    /// One account for each instruction, indexed by position in isa::flatten.
    std::vector<Account> accounts;
    /// All wavefront-cycles, counted from each wavefront's start and end, independently of the accounts.
    double resident_cycles = 0;

    /// Adds another ledger this many times.
    void add(const Ledger& other, double times);
};

} // namespace stagesim::sim::trace
