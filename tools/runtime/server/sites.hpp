#pragma once

#include "tools/runtime/protocol/messages.hpp"

#include <stagesim/finding.hpp>

#include <deque>

namespace stagesim::tools::server {

/// The places from which one process calls its runtime. Its binary is read only for those that a finding
/// needs.
class Sites {
public:
    Sites() : sites_(1) {}

    void define(protocol::DefineSite site) { sites_.push_back({std::move(site)}); }

    const std::string& call(protocol::Site site) const { return sites_.at(site).definition.call; }
    /// "cudaMalloc at scan.cu:12", or only the call if the program has no debug information.
    std::string describe(protocol::Site site);
    /// Appends the site's line, if it is known.
    void add_location(protocol::Site site, const std::string& role, std::vector<FindingLocation>& locations);
    bool discards_status(protocol::Site site);

private:
    struct Entry {
        protocol::DefineSite definition;
        /// Its line is 0 if there is none to find.
        std::optional<FindingLocation> location;
        std::optional<bool> discards_status;
    };

    const FindingLocation& location(protocol::Site site);

    std::deque<Entry> sites_;
};

} // namespace stagesim::tools::server
