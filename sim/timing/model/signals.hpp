#pragma once

#include "sim/timing/model/cache.hpp"
#include "sim/timing/trace/access_rules.hpp"

#include <bit>

namespace stagesim::sim::model {

/// The recent volatile and atomic writes to global memory. The machine makes a write when it issues, so a
/// read that issues just after it already has its value, and must not return before the write could have got
/// there.
class Signals {
public:
    /// A read of these sectors returns at `readable` at the earliest.
    void write(std::span<const trace::Request> requests, Cycle readable) {
        for_each_sector(requests, [&](Entry& entry, std::uint64_t sector) {
            entry = {sector, entry.sector == sector ? std::max(entry.readable, readable) : readable};
        });
    }

    Cycle readable_at(std::span<const trace::Request> requests) {
        Cycle readable = 0;
        for_each_sector(requests, [&](const Entry& entry, std::uint64_t sector) {
            readable = std::max(readable, entry.sector == sector ? entry.readable : 0);
        });
        return readable;
    }

private:
    /// Far more than the signals that are on their way at one time.
    static constexpr std::size_t entry_count = 4096;

    struct Entry {
        std::uint64_t sector = 0;
        Cycle readable = 0;
    };

    void for_each_sector(std::span<const trace::Request> requests, auto visit) {
        constexpr unsigned most_sectors = std::numeric_limits<decltype(trace::Request::sectors)>::digits;
        for (const trace::Request& request : requests) {
            for (std::uint32_t rest = request.sectors; rest != 0; rest &= rest - 1) {
                const std::uint64_t sector = request.line * most_sectors + std::countr_zero(rest);
                visit(entries_[scramble(sector) % entry_count], sector);
            }
        }
    }

    std::vector<Entry> entries_ = std::vector<Entry>(entry_count);
};

} // namespace stagesim::sim::model
