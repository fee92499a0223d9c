#pragma once

#include "sim/launch/context.hpp"
#include "sim/timing/devices/device.hpp"
#include "tools/runtime/server/sites.hpp"
#include "tools/runtime/server/timeline.hpp"
#include "tools/runtime/server/verdict.hpp"

namespace stagesim::tools::server {

/// What the parts that serve one process of the program have in common.
struct Process {
    const Options& options;
    const sim::devices::Device& device;
    /// Whether launches are timed as well as checked.
    bool profiles = false;
    Verdict& verdict;

    bool is_cuda = false;
    std::shared_ptr<sim::launch::Context> context = std::make_shared<sim::launch::Context>();
    Sites sites;
    Timeline timeline;

    std::string_view stream_word() const { return is_cuda ? "stream" : "queue"; }
};

} // namespace stagesim::tools::server
