#include "sim/memory/global_memory.hpp"

#include <cstring>

namespace stagesim::sim::memory {

GlobalMemory::GlobalMemory(const isa::Program& program, const launch::Invocation& invocation)
    : buffers_(program.arrays.size()) {
    for (std::size_t index = 0; index < program.parameters.size(); ++index) {
        const isa::Parameter& parameter = program.parameters[index];
        if (parameter.kind == isa::Parameter::Kind::buffer ||
            parameter.kind == isa::Parameter::Kind::aggregate) {
            buffers_[parameter.array].bytes = invocation.arguments[index].memory;
        }
    }
    for (isa::ArrayId id = 0; id < program.arrays.size(); ++id) {
        const isa::Array& array = program.arrays[id];
        Buffer& buffer = buffers_[id];
        const bool is_device_wide = array.space == isa::Space::global || array.space == isa::Space::constant;
        if (is_device_wide && array.storage == isa::Array::Storage::declared) {
            buffer.owned = ZeroedArray<std::byte>(array.bytes);
            buffer.bytes = {buffer.owned.data(), array.bytes};
            std::ranges::copy(array.initial, buffer.bytes.begin());
        }
        buffer.pages = std::vector<std::atomic<Page>>((buffer.bytes.size() + page_bytes - 1) / page_bytes);
    }
}

std::span<std::byte> GlobalMemory::Buffer::page(std::uint64_t number) const {
    const std::uint64_t begin = number * page_bytes;
    return bytes.subspan(begin, std::min(page_bytes, bytes.size() - begin));
}

void GlobalMemory::prepare_write(const Access& access) {
    if (access.hull.end - access.hull.begin <= most_lanes * page_bytes) {
        prepare_write(access.array, access.hull);
        return;
    }
    for (const unsigned lane : EachLane(access.lanes)) {
        prepare_write(access.array, {access.offsets[lane], access.offsets[lane] + access.bytes});
    }
}

void GlobalMemory::prepare_write(isa::ArrayId array, ByteRange range) {
    Buffer& buffer = buffers_[array];
    for (std::uint64_t page = range.begin / page_bytes; page * page_bytes < range.end; ++page) {
        if (buffer.pages[page].load(std::memory_order_acquire) == Page::unchanged) {
            save(buffer, page);
        }
    }
}

void GlobalMemory::save(Buffer& buffer, std::uint64_t page) {
    const std::scoped_lock lock(saving_);
    if (buffer.pages[page] != Page::unchanged) {
        return;
    }
    // Outputs mostly start as zeros, which need no copy.
    static constexpr std::array<std::byte, page_bytes> zeros{};
    const std::span<std::byte> bytes = buffer.page(page);
    if (std::memcmp(bytes.data(), zeros.data(), bytes.size()) == 0) {
        buffer.pages[page] = Page::was_zero;
        return;
    }
    if (buffer.saved.size() == 0) {
        buffer.saved = ZeroedArray<std::byte>(buffer.bytes.size());
    }
    std::ranges::copy(bytes, &buffer.saved[page * page_bytes]);
    buffer.pages[page] = Page::saved;
}

void GlobalMemory::roll_back() {
    for (Buffer& buffer : buffers_) {
        for (std::uint64_t page = 0; page < buffer.pages.size(); ++page) {
            const std::span<std::byte> bytes = buffer.page(page);
            const Page state = buffer.pages[page].exchange(Page::unchanged);
            if (state == Page::was_zero) {
                std::memset(bytes.data(), 0, bytes.size());
            } else if (state == Page::saved) {
                std::memcpy(bytes.data(), &buffer.saved[page * page_bytes], bytes.size());
            }
        }
    }
}

GlobalMemory::Contents GlobalMemory::results() const {
    Contents contents(buffers_.size());
    for (std::size_t id = 0; id < buffers_.size(); ++id) {
        const Buffer& buffer = buffers_[id];
        if (std::ranges::any_of(buffer.pages, [](const auto& page) { return page != Page::unchanged; })) {
            contents[id].assign(buffer.bytes.begin(), buffer.bytes.end());
        }
    }
    return contents;
}

void GlobalMemory::restore(const Contents& results) {
    roll_back();
    for (isa::ArrayId id = 0; id < results.size(); ++id) {
        prepare_write(id, {0, results[id].size()});
        std::ranges::copy(results[id], buffers_[id].bytes.begin());
    }
}

} // namespace stagesim::sim::memory
