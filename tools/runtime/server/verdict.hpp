#pragma once

#include "sim/session/merge_reports.hpp"

#include <stagesim/options.hpp>

namespace stagesim::tools::server {

/// Everything that a program's run has shown, from all its processes.
class Verdict {
public:
    /// What the host's side adds to a finding in a kernel.
    struct HostSide {
        std::string sentence;
        std::vector<FindingLocation> locations;
    };

    void add_launch(const Report& launch) { launches_.add(launch); }
    /// Whether this finding of a launch is the first of its kind at its lines.
    bool is_new(const Finding& finding) const { return !host_sides_.contains(key_of(finding)); }
    void add_host_side(const Finding& finding, HostSide side) {
        host_sides_.emplace(key_of(finding), std::move(side));
    }

    /// For a finding between commands, or about a call. One that is already there is only counted.
    void add(Finding finding);
    void add_note(const std::string& note);

    Report report(const Options& options) const;

private:
    static std::string key_of(const Finding& finding);

    sim::session::MergedReport launches_;
    std::map<std::string, HostSide> host_sides_;
    std::vector<Finding> findings_;
    std::vector<std::string> notes_;
};

} // namespace stagesim::tools::server
