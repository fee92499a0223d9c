#include "tools/runtime/server/timeline.hpp"

namespace stagesim::tools::server {

bool Timeline::covers(const VectorClock& clock, std::uint64_t stream, protocol::Mark mark) {
    const auto last = clock.find(stream);
    return last != clock.end() && last->second >= mark;
}

double Timeline::follow(protocol::Mark mark, VectorClock& clock) const {
    const auto step = open_.find(mark);
    if (step == open_.end()) {
        return host_seconds_;
    }
    for (const auto& [stream, last] : step->second.clock) {
        if (!has_host_waited_for(stream, last)) {
            clock[stream] = std::max(clock[stream], last);
        }
    }
    return std::max(step->second.done.end_seconds, host_seconds_);
}

const Timeline::Step& Timeline::add(const protocol::Command& command, Engine engine, double seconds) {
    Step step{.stream = command.stream};
    double start = follow(last_of_stream_[command.stream], step.clock);
    for (const protocol::Mark mark : command.after) {
        start = std::max(start, follow(mark, step.clock));
    }
    if (engine != Engine::none) {
        double& free_at = free_at_[static_cast<unsigned>(engine)];
        start = std::max(start, free_at);
        free_at = start + seconds;
    }
    step.done = {++last_mark_, start, start + seconds};
    step.clock[command.stream] = last_of_stream_[command.stream] = last_mark_;
    return open_[last_mark_] = std::move(step);
}

void Timeline::wait(const std::vector<protocol::Mark>& marks) {
    for (const protocol::Mark mark : marks) {
        host_seconds_ = follow(mark, host_);
    }
    std::erase_if(open_,
                  [&](const auto& entry) { return has_host_waited_for(entry.second.stream, entry.first); });
}

} // namespace stagesim::tools::server
