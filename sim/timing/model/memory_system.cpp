#include "sim/timing/model/memory_system.hpp"

#include <bit>
#include <cmath>
#include <utility>

namespace stagesim::sim::model {
namespace {

/// Large enough that two busy lines seldom hash to the same atomic unit.
constexpr std::size_t atomic_unit_count = 4096;
/// About as many as DRAM has banks.
constexpr std::size_t open_page_count = 4096;

enum class HashUse : std::uint8_t { distance = 0, delay = 2, count };

/// A number from 0 to 1 that depends on the line alone.
double line_fraction(std::uint64_t line, HashUse purpose) {
    constexpr double two_to_the_32 = 4294967296.0;
    return static_cast<std::uint32_t>(
               scramble(line * static_cast<unsigned>(HashUse::count) + static_cast<unsigned>(purpose))) /
           two_to_the_32;
}

} // namespace

MemorySystem::MemorySystem(const devices::Device& device, bool uses_slow_path)
    : device_(device), shape_(device), l2_(device.l2_bytes / device.global_line_bytes),
      most_dirty_lines_(device.l2_dirty_bytes / device.global_line_bytes), channels_(device.dram_channels),
      atomic_units_(atomic_unit_count), slices_(device.l2_slices), open_pages_(open_page_count),
      byte_cycles_(device.dram_channels * device.chip_clock_mhz / (device.dram_gigabytes_per_second * 1e3)),
      slow_word_cycles_(uses_slow_path ? device.global_slow_path_cycles : 0) {}

double MemorySystem::read(const trace::Request& request, Departure time, bool is_cached) {
    if (!l2_.exists() || !is_cached) {
        return read_dram(request, time.booked, time.leaves);
    }
    const double cycles =
        std::max(device_.l2_request_cycles, shape_.bytes_of(request.sectors) / device_.l2_bytes_per_cycle) *
        (1 - merged_share(request.line, time.booked));
    const double served = std::max(time.leaves, l2_reads_.book(time.booked, cycles));
    l2_load_.add(time.booked, cycles);
    return fill(request, time.booked, served, Fetch::bursts) +
           device_.l2_loaded_latency * l2_load_.congestion();
}

double MemorySystem::merged_share(std::uint64_t line, double now) {
    Cache::Line* const known = device_.l2_merge_window != 0 ? l2_.find(line) : nullptr;
    if (known == nullptr) {
        return 0;
    }
    if (now < static_cast<double>(known->merges_until)) {
        return device_.l2_merged_share;
    }
    known->merges_until = static_cast<Cycle>(now) + device_.l2_merge_window;
    return 0;
}

double MemorySystem::distance_of(std::uint64_t line) const {
    return device_.l2_latency_spread * (2 * line_fraction(line, HashUse::distance) - 1);
}

double MemorySystem::hit(std::uint64_t line, double served) const {
    return served + device_.l2_latency + distance_of(line);
}

double MemorySystem::fill(const trace::Request& request, double now, double served, Fetch fetch) {
    double written_back = 0;
    Cache::Line& line = allocate(request.line, now, written_back);
    if (const std::uint32_t missing = request.sectors & ~(line.valid | line.dirty); missing != 0) {
        const std::uint32_t fetched = fetch == Fetch::bursts ? shape_.whole_bursts(missing) : missing;
        line.valid |= fetched;
        const unsigned bytes = shape_.bytes_of(fetched);
        const double has_room = book_storing(bytes, now);
        const double arrived = read_dram({request.line, missing, request.bytes}, now, served);
        line.filled = static_cast<Cycle>(std::max(arrived, has_room + device_.dram_latency) +
                                         distance_of(request.line));
    } else if (static_cast<double>(line.filled) > served + device_.dram_latency) {
        // The request that brings the line may leave its unit after this one, which would then have fetched
        // it.
        const double own_fetch = std::max(served, channel_of(request.line).free_at()) + device_.dram_latency +
                                 device_.dram_loaded_latency;
        return std::min(static_cast<double>(line.filled), own_fetch);
    }
    return std::max(hit(request.line, served), static_cast<double>(line.filled));
}

double MemorySystem::write(const trace::Request& request, unsigned packet_bytes, Departure time) {
    double taken = time.leaves;
    if (!l2_.exists() || device_.l1_read_only) {
        taken = std::max(taken, use_channel(request, time.booked, Direction::write));
        quiet_at_ = std::max(quiet_at_, channel_of(request.line).free_at());
    } else {
        taken = std::max(taken, book_write(request, packet_bytes, time.booked));
        taken = std::max(taken, keep_write(request, time.booked));
    }
    quiet_at_ = std::max(quiet_at_, taken);
    return taken;
}

double MemorySystem::keep_write(const trace::Request& request, double now) {
    double taken = now;
    Cache::Line& line = allocate(request.line, now, taken);
    if (line.dirty == 0 && most_dirty_lines_ != 0) {
        dirty_lines_.push(request.line);
        taken = std::max(taken, clean_oldest(now));
    }
    line.dirty |= request.sectors;
    line.written_bytes += request.bytes;
    return taken;
}

Server& MemorySystem::atomic_unit_of(std::uint64_t line) {
    return atomic_units_[scramble(line * shape_.line_bytes / device_.global_atomic_unit_bytes) %
                         atomic_unit_count];
}

double MemorySystem::atomic(const trace::Request& request, Departure time, double round_cycles) {
    Server& unit = atomic_unit_of(request.line);
    const bool has_collisions = request.rounds > std::popcount(request.sectors);
    const double further_round = has_collisions ? 1 : device_.global_atomic_next_sector;
    unit.book(time.booked, (1 + (request.rounds - 1) * further_round) * round_cycles);
    const double served = std::max(
        {time.leaves, unit.free_at(), book_write(request, shape_.bytes_of(request.sectors), time.booked)});
    quiet_at_ = std::max(quiet_at_, served);
    if (!l2_.exists() || device_.l1_read_only) {
        return read_dram(request, time.booked, served);
    }
    const double read_before = read_bytes_;
    const double done = fill(request, time.booked, served, Fetch::sectors);
    if (!slices_.empty()) {
        Slice& slice = slices_[(&unit - atomic_units_.data()) % slices_.size()];
        if (slice.busiest == nullptr || unit.free_at() > slice.busiest->free_at()) {
            slice.last_held = slice.busiest == &unit ? slice.last_held : 0;
            slice.busiest = &unit;
        }
        if (read_bytes_ != read_before) {
            hold_up(slice, time.booked);
        }
    }
    return done;
}

void MemorySystem::hold_up(Slice& slice, double now) const {
    Server& unit = *slice.busiest;
    if (unit.free_at() > now + device_.l2_atomic_window &&
        unit.busy_cycles() >= slice.last_held + device_.l2_atomic_window) {
        unit.block_until(unit.free_at() + device_.l2_atomic_miss_cycles);
        slice.last_held = unit.busy_cycles();
    }
}

double MemorySystem::book_write(const trace::Request& request, unsigned packet_bytes, double now) {
    const double cycles =
        std::max(device_.l2_write_request_cycles, packet_bytes / device_.l2_write_bytes_per_cycle);
    return std::max(l2_writes_.book(now, cycles), book_storing(shape_.bytes_of(request.sectors), now));
}

double MemorySystem::book_storing(unsigned bytes, double now) {
    return device_.l2_fills_are_writes ? l2_storage_.book(now, bytes / device_.l2_write_bytes_per_cycle)
                                       : now;
}

Cache::Line& MemorySystem::allocate(std::uint64_t line, double now, double& written_back) {
    Cache::Line evicted;
    Cache::Line& found = l2_.touch(line, evicted);
    if (evicted.dirty != 0) {
        written_back = std::max(written_back, write_back(evicted, now));
    }
    return found;
}

double MemorySystem::write_back(const Cache::Line& line, double now) {
    const trace::Request request{line.number, line.dirty};
    double cycles = channel_cycles(request, Direction::write);
    // A sector that was written in part has to be completed from DRAM first.
    if (line.written_bytes < shape_.bytes_of(line.dirty & ~line.valid)) {
        use_channel(request, now, Direction::read);
        cycles += channel_cycles(request, Direction::read);
    }
    quiet_at_ = std::max(quiet_at_, use_channel(request, now, Direction::write));
    return write_backs_.book(now, cycles / device_.dram_channels);
}

double MemorySystem::clean_oldest(double now) {
    if (dirty_lines_.size() <= most_dirty_lines_) {
        return now;
    }
    Cache::Line* const line = l2_.find(dirty_lines_.front());
    dirty_lines_.pop();
    if (line == nullptr || line->dirty == 0) {
        return now;
    }
    const double taken = write_back(*line, now);
    line->valid |= std::exchange(line->dirty, 0);
    line->written_bytes = 0;
    return taken;
}

Server& MemorySystem::channel_of(std::uint64_t line) {
    if (channels_.size() == 1) {
        return channels_.front();
    }
    return channels_[line * shape_.line_bytes / device_.dram_channel_bytes % channels_.size()];
}

double MemorySystem::channel_cycles(const trace::Request& request, Direction direction) const {
    const unsigned bytes = shape_.bytes_of(shape_.whole_bursts(request.sectors));
    const double efficiency =
        direction == Direction::read ? device_.dram_read_efficiency : device_.dram_write_efficiency;
    const double words = static_cast<double>(request.bytes) / sizeof(std::uint32_t);
    return bytes * byte_cycles_ / efficiency + device_.dram_request_cycles + words * slow_word_cycles_;
}

bool MemorySystem::keeps_page_open(std::uint64_t line) {
    const std::uint64_t page = line * shape_.line_bytes / device_.dram_page_bytes;
    return std::exchange(open_pages_[scramble(page) % open_page_count], page) == page;
}

double MemorySystem::use_channel(const trace::Request& request, double now, Direction direction) {
    (direction == Direction::read ? read_bytes_ : written_bytes_) +=
        shape_.bytes_of(shape_.whole_bursts(request.sectors));
    double cycles = channel_cycles(request, direction);
    if (device_.dram_page_cycles > cycles && !keeps_page_open(request.line)) {
        cycles = device_.dram_page_cycles;
    }
    dram_load_.add(now, cycles / device_.dram_channels);
    return channel_of(request.line).book(now, cycles);
}

double MemorySystem::read_dram(const trace::Request& request, double now, double ready) {
    const double queued = std::max(use_channel(request, now, Direction::read) - ready, 0.0);
    const double added = queued + device_.dram_loaded_latency * dram_load_.congestion();
    const double mean = ready + device_.dram_latency + added;
    const double scatter = device_.dram_latency_scatter +
                           device_.dram_loaded_scatter * std::min<double>(added, device_.dram_latency);
    if (scatter == 0) {
        return mean;
    }
    // The random delay depends on the channel's chunk, so neighbouring lines get the same delay.
    const std::uint64_t chunk = request.line * shape_.line_bytes / device_.dram_channel_bytes;
    return mean + scatter * (-std::log(1 - line_fraction(chunk, HashUse::delay)) - 1);
}

double MemorySystem::dram_busy_cycles() const {
    return std::ranges::max_element(channels_, {}, &Server::busy_cycles)->busy_cycles();
}

} // namespace stagesim::sim::model
