#include "sim/machine/replay/pool.hpp"

#include "sim/machine/decoding/code.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <utility>

namespace stagesim::sim::machine {

Pool::Entry& Pool::entry_for(const Entry& wanted) {
    for (std::size_t slot = wanted.hash;; ++slot) {
        Entry& entry = entries_[slot & (entries_.size() - 1)];
        if (entry.bytes.data() == nullptr || (entry.hash == wanted.hash && entry.bytes == wanted.bytes)) {
            return entry;
        }
    }
}

const char* Pool::keep_bytes(std::string_view bytes) {
    constexpr std::size_t fewest_entries = 256;
    if (2 * count_ >= entries_.size()) {
        const std::size_t size = std::max(2 * entries_.size(), fewest_entries);
        for (const Entry& old : std::exchange(entries_, std::vector<Entry>(size))) {
            if (old.bytes.data() != nullptr) {
                entry_for(old) = old;
            }
        }
    }
    const std::size_t hash = XXH3_64bits(bytes.data(), bytes.size());
    Entry& entry = entry_for({hash, bytes});
    if (entry.bytes.data() == nullptr) {
        constexpr std::size_t line = sizeof(decoding::Code::Line);
        const std::size_t alignment = bytes.size() % line == 0 ? line : alignof(std::max_align_t);
        auto* const copy = static_cast<char*>(storage_.allocate(bytes.size(), alignment));
        std::ranges::copy(bytes, copy);
        entry = {hash, {copy, bytes.size()}};
        ++count_;
        bytes_ += bytes.size() + 2 * sizeof(Entry);
    }
    return entry.bytes.data();
}

} // namespace stagesim::sim::machine
