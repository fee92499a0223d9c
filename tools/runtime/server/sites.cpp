#include "tools/runtime/server/sites.hpp"

#include "tools/runtime/host_code/call_sites.hpp"

#include <fmt/format.h>

namespace stagesim::tools::server {

const FindingLocation& Sites::location(protocol::Site site) {
    Entry& entry = sites_.at(site);
    if (!entry.location) {
        entry.location = host_code::source_line(entry.definition.frames).value_or(FindingLocation{});
    }
    return *entry.location;
}

std::string Sites::describe(protocol::Site site) {
    const FindingLocation& place = location(site);
    const std::string name = call(site) == "<<<>>>" ? "the launch" : call(site);
    return place.line == 0 ? name : fmt::format("{} at {}:{}", name, place.file, place.line);
}

void Sites::add_location(protocol::Site site, const std::string& role,
                         std::vector<FindingLocation>& locations) {
    if (location(site).line != 0) {
        locations.push_back(location(site));
        locations.back().role = role;
    }
}

bool Sites::discards_status(protocol::Site site) {
    Entry& entry = sites_.at(site);
    if (!entry.discards_status) {
        entry.discards_status = host_code::discards_status(entry.definition.frames);
    }
    return *entry.discards_status;
}

} // namespace stagesim::tools::server
