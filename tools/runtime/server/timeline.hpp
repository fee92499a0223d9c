#pragma once

#include "tools/runtime/protocol/messages.hpp"

#include <map>

namespace stagesim::tools::server {

/// Which commands surely precede which, and when each runs in simulated time.
class Timeline {
public:
    /// Each carries out one command at a time.
    enum class Engine : std::uint8_t { none, kernels, to_device, to_host, count };

    /// For each stream, the last of its commands that is known to be over.
    using VectorClock = std::map<std::uint64_t, protocol::Mark>;

    struct Step {
        protocol::Done done;
        std::uint64_t stream = 0;
        VectorClock clock;
    };

    /// The result is valid until the next call of `wait`.
    const Step& add(const protocol::Command& command, Engine engine, double seconds);
    void wait(const std::vector<protocol::Mark>& marks);

    bool has_host_waited_for(std::uint64_t stream, protocol::Mark mark) const {
        return covers(host_, stream, mark);
    }
    static bool covers(const VectorClock& clock, std::uint64_t stream, protocol::Mark mark);

private:
    /// Joins a command's clock into another, and returns when it ends.
    double follow(protocol::Mark mark, VectorClock& clock) const;

    protocol::Mark last_mark_ = 0;
    /// The commands for which the host has not waited. The others precede all that is still to come.
    std::map<protocol::Mark, Step> open_;
    std::map<std::uint64_t, protocol::Mark> last_of_stream_;
    VectorClock host_;
    double host_seconds_ = 0;
    std::array<double, static_cast<unsigned>(Engine::count)> free_at_{};
};

} // namespace stagesim::tools::server
