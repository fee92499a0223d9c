#include "tools/runtime/server/stream_races.hpp"

#include "sim/findings/kind.hpp"
#include "sim/findings/location.hpp"

#include <fmt/format.h>

namespace stagesim::tools::server {

using sim::memory::Touch;

void StreamRaces::add(const Timeline::Step& step, const Toucher& toucher, sim::memory::TouchLog& touches) {
    for (auto& [part, bytes] : touches.parts) {
        Record record{step.stream, step.done.mark, toucher, part,
                      std::make_unique<sim::memory::ByteSet>(std::move(bytes))};
        std::vector<Record>& records = history_[part.address];
        std::erase_if(records, [&](const Record& earlier) {
            // Whatever races with a touch that has been repeated races with the repetition too.
            const bool is_repeated = earlier.stream == record.stream && earlier.part == record.part &&
                                     earlier.toucher.site == toucher.site &&
                                     record.bytes->includes(*earlier.bytes);
            return is_repeated || process_.timeline.has_host_waited_for(earlier.stream, earlier.mark);
        });
        for (const Record& earlier : records) {
            const bool conflicts = earlier.part.touch != part.touch || part.touch == Touch::write;
            if (!conflicts || Timeline::covers(step.clock, earlier.stream, earlier.mark)) {
                continue;
            }
            if (const std::optional<std::uint64_t> byte = earlier.bytes->first_in_common(*record.bytes)) {
                report(earlier, record, *byte);
            }
        }
        records.push_back(std::move(record));
    }
}

std::string StreamRaces::describe(const Record& record, Finding& finding) {
    const std::string role = record.part.touch == Touch::read ? "read" : "write";
    const std::string call = process_.sites.describe(record.toucher.site);
    if (record.toucher.kernel == nullptr) {
        process_.sites.add_location(record.toucher.site, record.toucher.frees ? "free" : role,
                                    finding.locations);
        return fmt::format("{} {}s", call, record.toucher.frees ? "free" : role);
    }
    finding.locations.push_back(sim::findings::quote(*record.toucher.kernel, record.part.location, role));
    finding.witness.participants.push_back({finding.locations.back()});
    finding.witness.kernel = record.toucher.kernel->name;
    process_.sites.add_location(record.toucher.site, "launch", finding.locations);
    return fmt::format("the kernel {} {}s", record.toucher.kernel->name, role);
}

void StreamRaces::report(const Record& earlier, const Record& later, std::uint64_t byte) {
    using sim::findings::Kind;
    Finding finding = sim::findings::finding_of(later.toucher.frees ? Kind::use_after_free : Kind::data_race);
    const std::string first = describe(earlier, finding);
    finding.message = fmt::format("{} byte {} of {}, and {} it, with no event or wait between the two", first,
                                  byte, allocations_.describe(later.part.address), describe(later, finding));
    finding.explanation =
        process_.is_cuda
            ? "Commands in different streams may run in any order, or at once. Record an event after the "
              "first, and let the second's stream wait for it."
            : "Commands in different queues, or in an out-of-order queue, may run in any order, or at once. "
              "Put the first one's event in the second's wait list, or finish the first.";
    process_.verdict.add(std::move(finding));
}

} // namespace stagesim::tools::server
