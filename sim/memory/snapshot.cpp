#include "sim/memory/snapshot.hpp"

#include <cstring>

namespace stagesim::sim::memory {
namespace {

constexpr std::array<std::byte, Allocation::page_bytes> page_of_zeros{};

} // namespace

const std::byte* Snapshot::Saved::bytes_of(std::uint64_t page) const {
    return pages[page] == Page::was_zero ? page_of_zeros.data() : &copies[page * Allocation::page_bytes];
}

Snapshot::Snapshot(DeviceMemory& memory) : memory_(memory) {
    memory_.snapshots_.push_back(this);
    ++memory_.epoch_;
}

Snapshot::~Snapshot() {
    std::erase(memory_.snapshots_, this);
}

void Snapshot::keep(const Allocation& allocation, std::uint64_t page) {
    Saved& saved = saved_[allocation.number];
    saved.pages.resize(allocation.page_epochs.size());
    if (saved.pages[page] != Page::unchanged) {
        return;
    }
    // Outputs mostly start as zeros, which need no copy.
    const std::span<std::byte> bytes = allocation.page(page);
    if (std::memcmp(bytes.data(), page_of_zeros.data(), bytes.size()) == 0) {
        saved.pages[page] = Page::was_zero;
        return;
    }
    if (saved.copies.size() == 0) {
        saved.copies = ZeroedArray<std::byte>(allocation.bytes.size());
    }
    std::ranges::copy(bytes, &saved.copies[page * Allocation::page_bytes]);
    saved.pages[page] = Page::copied;
}

void Snapshot::restore() {
    for (auto& [number, saved] : saved_) {
        Allocation* const allocation = memory_.find(isa::base_address(number));
        for (std::uint64_t page = 0; allocation != nullptr && page < saved.pages.size(); ++page) {
            if (saved.pages[page] == Page::unchanged) {
                continue;
            }
            // To the other snapshots this is a write like any other.
            memory_.save_page(*allocation, page);
            const std::span<std::byte> bytes = allocation->page(page);
            std::memcpy(bytes.data(), saved.bytes_of(page), bytes.size());
            saved.pages[page] = Page::unchanged;
        }
    }
    ++memory_.epoch_;
}

std::span<const std::byte> Snapshot::page(const Allocation& allocation, std::uint64_t index) const {
    const auto saved = saved_.find(allocation.number);
    const bool has_changed = saved != saved_.end() && saved->second.pages[index] != Page::unchanged;
    const std::span<const std::byte> now = allocation.page(index);
    return has_changed ? std::span(saved->second.bytes_of(index), now.size()) : now;
}

bool Snapshot::matches_memory() const {
    for (const auto& [number, saved] : saved_) {
        const Allocation* const allocation = memory_.find(isa::base_address(number));
        for (std::uint64_t page = 0; allocation != nullptr && page < saved.pages.size(); ++page) {
            const std::span<std::byte> bytes = allocation->page(page);
            if (saved.pages[page] != Page::unchanged &&
                std::memcmp(bytes.data(), saved.bytes_of(page), bytes.size()) != 0) {
                return false;
            }
        }
    }
    return true;
}

} // namespace stagesim::sim::memory
