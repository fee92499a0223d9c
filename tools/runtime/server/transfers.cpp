#include "tools/runtime/server/transfers.hpp"

#include "sim/findings/kind.hpp"
#include "sim/report/wording.hpp"

#include <fmt/format.h>

#include <cstring>

namespace stagesim::tools::server {
namespace {

using sim::memory::Allocation;
using sim::memory::Touch;
using sim::memory::TouchLog;

// These are estimates, for a card on 16 lanes of PCI Express 4.
constexpr double link_bytes_per_second = 25e9;
constexpr double copy_overhead_seconds = 2e-6;

/// A shorter stretch of unwritten bytes may be a struct's padding.
constexpr std::ptrdiff_t longest_padding = 64;

double seconds_on_link(std::uint64_t bytes) {
    return copy_overhead_seconds + static_cast<double>(bytes) / link_bytes_per_second;
}

/// Calls `visit` with the box's rows in `bytes`, which is its allocation's memory or record of unwritten
/// bits.
template <class Visitor>
void for_each_span(const protocol::Box& box, std::span<std::byte> bytes, Visitor visit) {
    for_each_row(box,
                 [&](protocol::Address row) { visit(bytes.subspan(isa::offset_of(row), box.row_bytes)); });
}

std::vector<std::byte> gather(const protocol::Box& box, std::span<std::byte> bytes) {
    std::vector<std::byte> packed;
    packed.reserve(packed_bytes(box));
    for_each_span(box, bytes,
                  [&](std::span<std::byte> row) { packed.insert(packed.end(), row.begin(), row.end()); });
    return packed;
}

void scatter(const protocol::Box& box, std::span<std::byte> bytes, std::span<const std::byte> packed) {
    for_each_span(box, bytes, [&](std::span<std::byte> row) {
        std::ranges::copy(packed.first(row.size()), row.begin());
        packed = packed.subspan(row.size());
    });
}

void note_touch(const protocol::Box& box, const Allocation& allocation, Touch touch, TouchLog& touches) {
    const TouchLog::Pen pen = touches.pen_for(0, allocation, touch);
    for_each_row(box, [&](protocol::Address row) {
        const std::uint64_t offset = isa::offset_of(row);
        pen.add({offset, offset + box.row_bytes});
    });
}

bool is_host_visible(const Allocation& allocation) {
    return allocation.number >= isa::first_host_stretch;
}

} // namespace

double Transfers::seconds_in_memory(std::uint64_t bytes) const {
    constexpr double giga = 1e9;
    return copy_overhead_seconds +
           static_cast<double>(bytes) / (process_.device.dram_gigabytes_per_second * giga);
}

void Transfers::note_written(const protocol::Box& box, TouchLog& touches) {
    Allocation& allocation = commands_.allocations.holder_of(box);
    note_touch(box, allocation, Touch::write, touches);
    if (packed_bytes(box) == allocation.bytes.size()) {
        commands_.allocations.note_all_written(allocation);
    }
    if (allocation.unwritten != nullptr) {
        for_each_span(box, allocation.unwritten->bytes,
                      [](std::span<std::byte> row) { std::ranges::fill(row, std::byte{0}); });
    }
}

protocol::Done Transfers::perform(const protocol::Write& request) {
    // If the program has gone, its next request shows that.
    for_each_span(request.target, commands_.allocations.holder_of(request.target).bytes,
                  [&](std::span<std::byte> row) { channel_.receive(row); });
    TouchLog touches;
    note_written(request.target, touches);
    return commands_.complete(request.command, {}, touches, Timeline::Engine::to_device,
                              seconds_on_link(packed_bytes(request.target)));
}

protocol::Done Transfers::perform(const protocol::Read& request) {
    const Allocation& allocation = commands_.allocations.holder_of(request.source);
    for_each_span(request.source, allocation.bytes, [&](std::span<std::byte> row) { channel_.send(row); });
    if (allocation.unwritten != nullptr && !request.may_be_unwritten && request.command.stream != 0 &&
        !commands_.failures.is_owed(allocation.address())) {
        check_written(request);
    }
    TouchLog touches;
    note_touch(request.source, allocation, Touch::read, touches);
    return commands_.complete(request.command, {}, touches, Timeline::Engine::to_host,
                              seconds_on_link(packed_bytes(request.source)));
}

void Transfers::check_written(const protocol::Read& request) {
    const std::span<std::byte> flags = commands_.allocations.holder_of(request.source).unwritten->bytes;
    std::uint64_t unwritten = 0;
    std::optional<std::int64_t> gap;
    for_each_span(request.source, flags, [&](std::span<std::byte> row) {
        unwritten += std::ranges::count(row, ~std::byte{0});
        if (const auto run = std::ranges::search_n(row, longest_padding, ~std::byte{0});
            !gap && !run.empty()) {
            gap = run.data() - flags.data();
        }
    });
    const bool is_all = unwritten == packed_bytes(request.source) && unwritten != 0;
    if (!is_all && !gap) {
        return;
    }
    Finding finding = sim::findings::finding_of(sim::findings::Kind::uninitialized_read);
    // The host may well leave a part alone, such as an image's border.
    finding.severity = is_all ? Severity::error : Severity::warning;
    finding.message =
        fmt::format("{} copies {} that nothing has written, from byte {} of {}",
                    process_.sites.describe(request.command.site), sim::report::counted(unwritten, "byte"),
                    gap.value_or(isa::offset_of(request.source.address)),
                    commands_.allocations.describe(request.source.address));
    finding.explanation =
        "On a device these hold whatever was there before. Write them first, or copy only what was written.";
    process_.sites.add_location(request.command.site, "read", finding.locations);
    commands_.allocations.add_locations(request.source.address, finding.locations);
    process_.verdict.add(std::move(finding));
}

protocol::Done Transfers::perform(const protocol::Copy& request) {
    const Allocation& source = commands_.allocations.holder_of(request.source);
    Allocation& target = commands_.allocations.holder_of(request.target);
    const bool goes_to_host = is_host_visible(target) && !is_host_visible(source);
    if (goes_to_host && source.unwritten != nullptr && !commands_.failures.is_owed(source.address())) {
        check_written({request.command, request.source});
    }
    const std::vector<std::byte> unwritten = source.unwritten != nullptr && !goes_to_host
                                                 ? gather(request.source, source.unwritten->bytes)
                                                 : std::vector<std::byte>();
    scatter(request.target, target.bytes, gather(request.source, source.bytes));
    TouchLog touches;
    note_touch(request.source, source, Touch::read, touches);
    note_written(request.target, touches);
    // Unwritten bytes stay so in their copy.
    if (target.parent == nullptr && target.unwritten == nullptr && !is_host_visible(target) &&
        std::ranges::any_of(unwritten, [](std::byte flags) { return flags != std::byte{0}; })) {
        process_.context->memory.track_unwritten_bytes(target.address());
        std::ranges::fill(target.unwritten->bytes, std::byte{0});
    }
    if (target.unwritten != nullptr && !unwritten.empty()) {
        scatter(request.target, target.unwritten->bytes, unwritten);
    }
    const std::uint64_t bytes = packed_bytes(request.source);
    if (is_host_visible(source) == is_host_visible(target)) {
        return commands_.complete(request.command, {}, touches, Timeline::Engine::kernels,
                                  seconds_in_memory(2 * bytes));
    }
    return commands_.complete(request.command, {}, touches,
                              goes_to_host ? Timeline::Engine::to_host : Timeline::Engine::to_device,
                              seconds_on_link(bytes));
}

protocol::Done Transfers::perform(const protocol::Fill& request) {
    const std::span<const std::byte> pattern = std::as_bytes(std::span(request.pattern));
    for_each_span(request.target, commands_.allocations.holder_of(request.target).bytes,
                  [&](std::span<std::byte> row) {
                      std::size_t filled = std::min(pattern.size(), row.size());
                      std::ranges::copy(pattern.first(filled), row.begin());
                      for (; filled != 0 && filled < row.size(); filled *= 2) {
                          std::ranges::copy(row.first(std::min(filled, row.size() - filled)),
                                            row.subspan(filled).begin());
                      }
                  });
    TouchLog touches;
    note_written(request.target, touches);
    return commands_.complete(request.command, {}, touches, Timeline::Engine::kernels,
                              seconds_in_memory(packed_bytes(request.target)));
}

protocol::Done Transfers::perform(const protocol::Free& request) {
    const Allocation& allocation = commands_.allocations.holder_of({request.address});
    TouchLog touches;
    if (allocation.parent == nullptr) {
        note_touch({request.address, allocation.bytes.size()}, allocation, Touch::write, touches);
    }
    const protocol::Done done =
        commands_.complete(request.command, {.frees = true}, touches, Timeline::Engine::none, 0);
    commands_.races.forget(request.address);
    commands_.allocations.free(request.address, request.command.site);
    return done;
}

} // namespace stagesim::tools::server
