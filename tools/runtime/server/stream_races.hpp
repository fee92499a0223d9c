#pragma once

#include "sim/memory/touch_log.hpp"
#include "tools/runtime/server/allocations.hpp"

namespace stagesim::tools::server {

/// Who made the touches of a TouchLog.
struct Toucher {
    protocol::Site site = 0;
    /// Null unless it is a launch.
    const isa::Program* kernel = nullptr;
    bool frees = false;
};

/// Finds commands that touch the same bytes although nothing orders them.
class StreamRaces {
public:
    StreamRaces(Process& process, const Allocations& allocations)
        : process_(process), allocations_(allocations) {}

    void add(const Timeline::Step& step, const Toucher& toucher, sim::memory::TouchLog& touches);
    void forget(protocol::Address allocation) { history_.erase(allocation); }

private:
    struct Record {
        std::uint64_t stream = 0;
        protocol::Mark mark = 0;
        Toucher toucher;
        sim::memory::TouchLog::Part part;
        std::unique_ptr<sim::memory::ByteSet> bytes;
    };

    void report(const Record& earlier, const Record& later, std::uint64_t byte);
    std::string describe(const Record& record, Finding& finding);

    Process& process_;
    const Allocations& allocations_;
    /// For each allocation, the touches for which the host has not waited.
    std::map<protocol::Address, std::vector<Record>> history_;
};

} // namespace stagesim::tools::server
