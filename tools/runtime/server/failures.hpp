#pragma once

#include "sim/memory/touch_log.hpp"
#include "tools/runtime/server/allocations.hpp"

namespace stagesim::tools::server {

/// Judges which of a process's failed calls it went on from as if they had succeeded.
class Failures {
public:
    Failures(Process& process, const Allocations& allocations)
        : process_(process), allocations_(allocations) {}

    protocol::FailureNumber add(const protocol::NoteFailure& request);
    void excuse(const protocol::NoteHandled& request);
    /// Follows what becomes of the memory that failed commands should have written.
    void follow(const sim::memory::TouchLog& touches);
    /// Whether a failed command should have written this allocation.
    bool is_owed(protocol::Address address) const;

    /// Adds the findings, once the program has ended.
    void conclude(bool has_succeeded);

private:
    struct Failure {
        protocol::NoteFailure note;
        bool is_excused = false;
        bool is_result_used = false;
        /// If the cause is a copy past an allocation, or a use of a freed one.
        std::optional<Finding> misuse;
    };

    Finding misuse_of_memory(const protocol::NoteFailure& note) const;
    Finding ignored_call(const Failure& failure) const;

    Process& process_;
    const Allocations& allocations_;
    std::vector<Failure> failures_;
    /// The failures whose `unwritten` still counts.
    std::vector<std::size_t> owing_;
};

} // namespace stagesim::tools::server
