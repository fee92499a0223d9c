#pragma once

#include "sim/launch/invocation.hpp"
#include "sim/memory/access.hpp"
#include "sim/memory/zeroed_array.hpp"

#include <atomic>
#include <mutex>

namespace stagesim::sim::memory {

/// A launch's global and constant arrays. It saves each page before the first write to it, so that the launch
/// can be run again from its inputs.
class GlobalMemory {
public:
    using Contents = std::vector<std::vector<std::byte>>;

    GlobalMemory(const isa::Program& program, const launch::Invocation& invocation);

    /// Empty for a local or private array.
    std::span<std::byte> bytes(isa::ArrayId array) const { return buffers_[array].bytes; }

    /// Any thread may call these.
    void prepare_write(const Access& access);
    void prepare_write(isa::ArrayId array, ByteRange range);

    /// Held over a wavefront's atomics: cheaper than a locked instruction for each lane.
    std::mutex& atomics() { return atomics_; }

    /// Puts the inputs back.
    void roll_back();
    /// A copy of the arrays that were written, to be put back after further runs.
    Contents results() const;
    void restore(const Contents& results);

private:
    static constexpr std::uint64_t page_bytes = 16384;

    enum class Page : std::uint8_t { unchanged, was_zero, saved };

    struct Buffer {
        std::span<std::byte> bytes;
        /// The storage of an array that the program declares.
        ZeroedArray<std::byte> owned;
        ZeroedArray<std::byte> saved;
        std::vector<std::atomic<Page>> pages;

        std::span<std::byte> page(std::uint64_t number) const;
    };

    void save(Buffer& buffer, std::uint64_t page);

    std::vector<Buffer> buffers_;
    std::mutex saving_;
    std::mutex atomics_;
};

} // namespace stagesim::sim::memory
