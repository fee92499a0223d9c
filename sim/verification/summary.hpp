#pragma once

#include <stagesim/report.hpp>

#include <map>

namespace stagesim::sim::verification {

/// The report of all runs without an error.
class Summary {
public:
    /// `values` says which launch it was. Redundancies are judged only in the runs that looked for them.
    void add(Report run, const std::string& values, bool was_advised);
    /// Whether a further run could still show that a barrier is needless, or that one is needed after all.
    bool wants_advice() const;
    Report report() const;

private:
    using Line = std::pair<std::string, unsigned>;

    /// What the runs that reached a line say about its barrier or its `wait_ack`.
    struct Redundancy {
        std::optional<Finding> warning;
        bool is_needed = false;
    };

    void add_redundancies(const Report& run);
    void add_warning(const Finding& warning, const std::string& values);

    std::optional<Report> merged_;
    std::map<Line, Redundancy> redundancies_;
    std::optional<Finding> no_access_;
};

} // namespace stagesim::sim::verification
