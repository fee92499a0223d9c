#pragma once

#include "sim/memory/access.hpp"

#include <array>
#include <atomic>
#include <optional>
#include <vector>

namespace stagesim::sim::memory {

/// Some bytes of an allocation. It takes room only for the pages that it holds in part.
class ByteSet {
public:
    explicit ByteSet(std::uint64_t allocation_bytes);
    ~ByteSet();
    ByteSet(ByteSet&&) = default;
    ByteSet& operator=(ByteSet&&) = delete;

    /// Several threads may add at once.
    void add(ByteRange range);

    /// The longest ranges, in order; nothing if there are more than `most`.
    std::optional<std::vector<ByteRange>> ranges(std::size_t most) const;

    // The other set must be of the same allocation.
    void add_all(const ByteSet& other);
    std::optional<std::uint64_t> first_in_common(const ByteSet& other) const;
    bool includes(const ByteSet& other) const;

private:
    static constexpr std::uint64_t word_bytes = 64;
    static constexpr std::uint64_t page_words = 512;
    static constexpr std::uint64_t page_bytes = page_words * word_bytes;
    /// A bit for each byte.
    using Page = std::array<std::atomic<std::uint64_t>, page_words>;

    static Page* full_page();
    void add_in_page(std::atomic<Page*>& slot, std::uint64_t begin, std::uint64_t end);

    /// Each is null, the full page, or owned.
    std::vector<std::atomic<Page*>> pages_;
};

} // namespace stagesim::sim::memory
