#include "sim/memory/byte_set.hpp"

#include <bit>
#include <memory>

namespace stagesim::sim::memory {

ByteSet::ByteSet(std::uint64_t allocation_bytes) : pages_(allocation_bytes / page_bytes + 1) {}

ByteSet::~ByteSet() {
    for (const std::atomic<Page*>& page : pages_) {
        if (page != full_page()) {
            delete page.load();
        }
    }
}

ByteSet::Page* ByteSet::full_page() {
    static struct Full {
        Full() { std::ranges::fill(page, ~std::uint64_t{0}); }
        Page page;
    } full;
    return &full.page;
}

void ByteSet::add(ByteRange range) {
    while (range.begin < range.end) {
        const std::uint64_t start = range.begin / page_bytes * page_bytes;
        const std::uint64_t end = std::min(range.end, start + page_bytes);
        add_in_page(pages_[start / page_bytes], range.begin - start, end - start);
        range.begin = end;
    }
}

void ByteSet::add_in_page(std::atomic<Page*>& slot, std::uint64_t begin, std::uint64_t end) {
    Page* page = slot.load(std::memory_order_acquire);
    if (page == nullptr) {
        if (end - begin == page_bytes && slot.compare_exchange_strong(page, full_page())) {
            return;
        }
        auto fresh = std::make_unique<Page>();
        if (page == nullptr && slot.compare_exchange_strong(page, fresh.get())) {
            page = fresh.release();
        }
    }
    while (begin < end) {
        const std::uint64_t length = std::min(end - begin, word_bytes - begin % word_bytes);
        const std::uint64_t bits = ~std::uint64_t{0} >> (word_bytes - length) << begin % word_bytes;
        std::atomic<std::uint64_t>& word = (*page)[begin / word_bytes];
        // Most bytes are read many times, and a test is far cheaper than a locked instruction.
        if ((word.load(std::memory_order_relaxed) & bits) != bits) {
            word.fetch_or(bits, std::memory_order_relaxed);
        }
        begin += length;
    }
}

std::optional<std::vector<ByteRange>> ByteSet::ranges(std::size_t most) const {
    std::vector<ByteRange> found;
    for (std::uint64_t index = 0; index < pages_.size() && found.size() <= most; ++index) {
        const Page* const page = pages_[index];
        for (std::uint64_t word = 0; page != nullptr && word < page_words; ++word) {
            for (std::uint64_t bits = (*page)[word].load(std::memory_order_relaxed); bits != 0;) {
                const int first = std::countr_zero(bits);
                const int count = std::countr_one(bits >> first);
                const std::uint64_t begin = index * page_bytes + word * word_bytes + first;
                if (found.empty() || found.back().end != begin) {
                    found.push_back({begin, begin});
                }
                found.back().end += count;
                bits &= ~first_lanes(first + count);
            }
        }
    }
    return found.size() <= most ? std::optional(std::move(found)) : std::nullopt;
}

void ByteSet::add_all(const ByteSet& other) {
    const auto is_full = [](const std::atomic<std::uint64_t>& word) {
        return ~word.load(std::memory_order_relaxed) == 0;
    };
    for (std::uint64_t index = 0; index < pages_.size(); ++index) {
        const Page* const others = other.pages_[index];
        if (others == nullptr || pages_[index] == full_page()) {
            continue;
        }
        if (others == full_page() || std::ranges::all_of(*others, is_full)) {
            delete pages_[index].exchange(full_page());
            continue;
        }
        if (pages_[index] == nullptr) {
            pages_[index] = new Page();
        }
        for (std::uint64_t word = 0; word < page_words; ++word) {
            (*pages_[index])[word] |= (*others)[word];
        }
    }
}

std::optional<std::uint64_t> ByteSet::first_in_common(const ByteSet& other) const {
    for (std::uint64_t index = 0; index < pages_.size(); ++index) {
        const Page* const own = pages_[index];
        const Page* const others = other.pages_[index];
        for (std::uint64_t word = 0; own != nullptr && others != nullptr && word < page_words; ++word) {
            if (const std::uint64_t both = (*own)[word] & (*others)[word]; both != 0) {
                return index * page_bytes + word * word_bytes + std::countr_zero(both);
            }
        }
    }
    return std::nullopt;
}

bool ByteSet::includes(const ByteSet& other) const {
    for (std::uint64_t index = 0; index < pages_.size(); ++index) {
        const Page* const own = pages_[index];
        const Page* const others = other.pages_[index];
        for (std::uint64_t word = 0; others != nullptr && others != own && word < page_words; ++word) {
            if (own == nullptr || ((*others)[word] & ~(*own)[word]) != 0) {
                return false;
            }
        }
    }
    return true;
}

} // namespace stagesim::sim::memory
