#pragma once

#include "tools/runtime/protocol/channel.hpp"
#include "tools/runtime/server/commands.hpp"

namespace stagesim::tools::server {

/// Carries out the commands that move, fill and free memory.
class Transfers {
public:
    Transfers(Process& process, Commands& commands, const protocol::Channel& channel)
        : process_(process), commands_(commands), channel_(channel) {}

    protocol::Done perform(const protocol::Write& request);
    protocol::Done perform(const protocol::Read& request);
    protocol::Done perform(const protocol::Copy& request);
    protocol::Done perform(const protocol::Fill& request);
    protocol::Done perform(const protocol::Free& request);

private:
    void note_written(const protocol::Box& box, sim::memory::TouchLog& touches);
    void check_written(const protocol::Read& request);
    double seconds_in_memory(std::uint64_t bytes) const;

    Process& process_;
    Commands& commands_;
    const protocol::Channel& channel_;
};

} // namespace stagesim::tools::server
