#pragma once

#include "sim/timing/model/cache.hpp"
#include "sim/timing/trace/access_rules.hpp"

#include <bit>
#include <queue>

namespace stagesim::sim::model {

/// The arithmetic of lines, sectors and DRAM bursts.
struct LineShape {
    explicit LineShape(const devices::Device& device)
        : line_bytes(device.global_line_bytes), sector_bytes(device.global_transaction_bytes),
          burst_sectors(std::max(device.dram_burst_bytes / sector_bytes, 1U)) {}

    unsigned bytes_of(std::uint32_t sectors) const { return std::popcount(sectors) * sector_bytes; }
    std::uint32_t all_sectors() const { return ~std::uint32_t{0} >> (32 - line_bytes / sector_bytes); }
    isa::ArrayId array_of(std::uint64_t line) const { return isa::array_of(line * line_bytes); }
    /// Widens a mask of sectors to the whole DRAM bursts that contain them.
    std::uint32_t whole_bursts(std::uint32_t sectors) const {
        const std::uint32_t burst = ~std::uint32_t{0} >> (32 - burst_sectors);
        std::uint32_t covered = 0;
        while ((sectors & ~covered) != 0) {
            covered |= burst << (std::countr_zero(sectors & ~covered) & ~(burst_sectors - 1));
        }
        return covered;
    }

    unsigned line_bytes;
    unsigned sector_bytes;
    unsigned burst_sectors;
};

/// What the compute units share: the second-level cache, its atomic units, and DRAM.
class MemorySystem {
public:
    /// When a request is booked, and when it leaves its compute unit, which may be later.
    struct Departure {
        double booked = 0;
        double leaves = 0;
    };

    MemorySystem(const devices::Device& device, bool uses_slow_path);
    virtual ~MemorySystem() = default;

    /// Returns when the data can be used.
    double read(const trace::Request& request, Departure time, bool is_cached);
    /// Returns when the write is accepted.
    double write(const trace::Request& request, unsigned packet_bytes, Departure time);
    /// Returns when the old values can be used.
    virtual double atomic(const trace::Request& request, Departure time, double round_cycles);

    Server& atomic_unit_of(std::uint64_t line);

    /// When the last write has completed.
    double quiet_at() const { return quiet_at_; }
    double read_bytes() const { return read_bytes_; }
    double written_bytes() const { return written_bytes_; }
    double l2_busy_cycles() const {
        return std::max({l2_reads_.busy_cycles(), l2_writes_.busy_cycles(), l2_storage_.busy_cycles()});
    }
    /// The busy cycles of the busiest DRAM channel.
    double dram_busy_cycles() const;

protected:
    enum class Direction : std::uint8_t { read, write };
    /// A load that misses brings whole bursts into the cache, and an atomic only its own sectors.
    enum class Fetch : std::uint8_t { bursts, sectors };

    /// Returns when data that the cache serves at `served` can be used. What it lacks comes from DRAM.
    virtual double fill(const trace::Request& request, double now, double served, Fetch fetch);
    /// Returns when such data can be used if the cache has it.
    double hit(std::uint64_t line, double served) const;
    /// How much of a read is answered together with another compute unit's, and so takes no bandwidth.
    virtual double merged_share(std::uint64_t line, double now);
    /// Puts a write into the cache, and returns when there was room for it.
    virtual double keep_write(const trace::Request& request, double now);
    /// Returns when the channel starts to serve the request.
    virtual double use_channel(const trace::Request& request, double now, Direction direction);
    double channel_cycles(const trace::Request& request, Direction direction) const;

private:
    /// A slice's atomic unit with the longest queue, and its busy cycles when a miss last held it up.
    struct Slice {
        Server* busiest = nullptr;
        double last_held = 0;
    };

    /// How much further from the compute units than the mean this line's part of the cache lies, in cycles.
    double distance_of(std::uint64_t line) const;
    /// Finds the line in the cache, and writes back the one that it replaces.
    Cache::Line& allocate(std::uint64_t line, double now, double& written_back);
    /// Returns when DRAM accepts the write-back.
    double write_back(const Cache::Line& line, double now);
    /// Makes room for one more dirty line, and returns when that room is free.
    double clean_oldest(double now);
    /// A slice does its atomics in order, so one that waits for DRAM holds up a busy counter beside it.
    void hold_up(Slice& slice, double now) const;
    /// Opens the line's page of DRAM, and returns whether it was open already.
    bool keeps_page_open(std::uint64_t line);
    double book_write(const trace::Request& request, unsigned packet_bytes, double now);
    double book_storing(unsigned bytes, double now);
    Server& channel_of(std::uint64_t line);
    /// Returns when DRAM answers a read that reaches its channel at `ready`.
    double read_dram(const trace::Request& request, double now, double ready);

    const devices::Device& device_;
    LineShape shape_;
    Cache l2_;
    /// The dirty lines, oldest first; kept only if the device limits their number.
    std::queue<std::uint64_t> dirty_lines_;
    std::uint64_t most_dirty_lines_;
    Server l2_reads_;
    Server l2_writes_;
    /// Takes the data of writes and of fills, without the byte masks that travel with the writes.
    Server l2_storage_;
    /// DRAM as the write-backs see it: they are buffered, and so do not wait for reads.
    Server write_backs_;
    std::vector<Server> channels_;
    std::vector<Server> atomic_units_;
    std::vector<Slice> slices_;
    /// The pages of DRAM that were opened last, each in the place that its number picks.
    std::vector<std::uint64_t> open_pages_;
    /// A channel's cycles for a byte at the peak rate, and for a word on the slow path.
    double byte_cycles_;
    double slow_word_cycles_;
    Load l2_load_;
    Load dram_load_;
    double quiet_at_ = 0;
    double read_bytes_ = 0;
    double written_bytes_ = 0;
};

} // namespace stagesim::sim::model
