#pragma once

#include "tools/runtime/server/commands.hpp"
#include "tools/runtime/server/modules.hpp"

namespace stagesim::tools::server {

/// Checks each launch of a process, and profiles those that differ from the earlier ones.
class Launcher {
public:
    Launcher(Process& process, Commands& commands);

    protocol::Launched perform(const protocol::LaunchKernel& request);

private:
    /// A kernel, its launch's sizes, and then the values among its arguments.
    using Shape = std::tuple<std::uint64_t, protocol::Sizes, protocol::Sizes, protocol::Sizes, std::uint64_t>;
    using Times = std::map<std::string, Profile>;

    Report check_and_time(const protocol::LaunchKernel& request, sim::session::PreparedKernel& kernel,
                          sim::launch::Invocation invocation, sim::memory::TouchLog& touches);
    void add_host_sides(const Report& report, const protocol::LaunchKernel& request);

    Process& process_;
    Commands& commands_;
    /// The process's, but for what only the first launch of a kernel gets.
    Options options_;
    std::map<std::uint64_t, std::uint64_t> launches_of_kernel_;
    std::map<Shape, Times> times_;

public:
    Modules modules{process_, options_};
};

} // namespace stagesim::tools::server
