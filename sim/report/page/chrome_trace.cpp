#include "sim/report/json.hpp"

#include <stagesim/report.hpp>

#include <fmt/format.h>

#include <cmath>
#include <set>

// Chrome's Trace Event Format: a process is a work-group, and a thread is a wavefront.
namespace stagesim::sim::page {
namespace {

constexpr double nanoseconds_per_microsecond = 1000;

class TraceWriter {
public:
    explicit TraceWriter(const Profile& profile)
        : profile_(profile), cycle_nanoseconds_(profile.seconds * 1e9 / static_cast<double>(profile.cycles)) {
    }

    report::Json events() {
        std::set<std::uint64_t> groups;
        for (const Timeline::Wavefront& row : profile_.timeline.wavefronts) {
            if (groups.insert(row.group).second) {
                add_name("process_name", row, fmt::format("work-group {}", row.group));
            }
            add_name("thread_name", row, fmt::format("wavefront {}", row.wavefront));
            for (const Timeline::Interval& interval : row.intervals) {
                report::Json event =
                    event_at("X", interval.reason ? name_of(*interval.reason) : "issue", row, interval.begin);
                event["cat"] = interval.reason ? "stall" : "issue";
                event["dur"] =
                    (nanoseconds(interval.end) - nanoseconds(interval.begin)) / nanoseconds_per_microsecond;
                event["args"] = details(interval);
                events_.push_back(std::move(event));
            }
        }
        for (const Timeline::Copy& copy : profile_.timeline.copies) {
            add_copy(copy);
        }
        return std::move(events_);
    }

private:
    /// Perfetto rounds a slice's start and its duration to nanoseconds. Neighbours would then overlap, unless
    /// the duration comes from two rounded ends.
    double nanoseconds(std::uint64_t cycle) const {
        return std::round(static_cast<double>(cycle) * cycle_nanoseconds_);
    }

    /// Ids start at 1, since viewers take 0 for the idle process and thread.
    report::Json event_at(std::string_view phase, std::string_view name, const auto& actor,
                          std::uint64_t cycle) const {
        return {{"ph", phase},
                {"name", name},
                {"pid", actor.group + 1},
                {"tid", actor.wavefront + 1},
                {"ts", nanoseconds(cycle) / nanoseconds_per_microsecond}};
    }

    report::Json details(const auto& span) const {
        const InstructionProfile& instruction = profile_.instructions[span.index];
        return {{"index", span.index},
                {"instruction", instruction.text},
                {"line", instruction.line},
                {"cycles", span.end - span.begin}};
    }

    void add_name(std::string_view kind, const Timeline::Wavefront& row, const std::string& name) {
        report::Json event = event_at("M", kind, row, 0);
        event["args"] = {{"name", name}};
        events_.push_back(std::move(event));
    }

    /// Copies overlap, so each is an asynchronous event.
    void add_copy(const Timeline::Copy& copy) {
        const report::Json shared{{"cat", "copy"}, {"id", events_.size()}, {"args", details(copy)}};
        for (report::Json event :
             {event_at("b", "copy", copy, copy.begin), event_at("e", "copy", copy, copy.end)}) {
            event.update(shared);
            events_.push_back(std::move(event));
        }
    }

    const Profile& profile_;
    double cycle_nanoseconds_;
    report::Json events_ = report::Json::array();
};

} // namespace
} // namespace stagesim::sim::page

std::string stagesim::to_trace(const Report& report) {
    using namespace sim::page;
    const bool is_truncated = report.profile && report.profile->timeline.is_truncated;
    return sim::report::json_text(
        {{"traceEvents", report.profile ? TraceWriter(*report.profile).events() : sim::report::Json::array()},
         {"displayTimeUnit", "ns"},
         {"otherData", {{"kernel", report.kernel}, {"device", report.device}, {"truncated", is_truncated}}}},
        -1);
}
