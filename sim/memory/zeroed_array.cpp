#include "sim/memory/zeroed_array.hpp"

#include <sys/mman.h>

#include <new>

namespace stagesim::sim::memory {

ZeroedPages::ZeroedPages(std::size_t bytes) {
    // One page fault for a huge page is far quicker than 512 for small ones. The extra room lets the start
    // align to a huge page.
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const bool is_large = bytes >= huge_page / 2;
    std::size_t mapped = bytes + (is_large ? 2 * huge_page : 1);
    start_ = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start_ == MAP_FAILED) {
        throw std::bad_alloc();
    }
    mapping_ = {start_, Unmap{mapped}};
    if (is_large) {
        madvise(start_, mapped, MADV_HUGEPAGE);
        std::align(huge_page, bytes, start_, mapped);
    }
}

void ZeroedPages::Unmap::operator()(void* mapping) const {
    munmap(mapping, bytes);
}

} // namespace stagesim::sim::memory
