#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace stagesim::sim::machine {

/// Keeps one copy of each distinct run of bytes. The passes of a loop mostly record the same steps, so a
/// recording stays small enough for the processor's caches.
class Pool {
public:
    /// No recording grows a pool past this.
    static constexpr std::size_t most_bytes = std::size_t{64} << 20;

    template <class T>
    std::span<const T> keep_all(std::span<const T> values) {
        static_assert(std::has_unique_object_representations_v<T>, "padding would make equal values differ");
        const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
        return {reinterpret_cast<const T*>(keep_bytes(bytes)), values.size()};
    }

    template <class T>
    const T* keep(const T& value) {
        return keep_all(std::span(&value, 1)).data();
    }

    std::size_t bytes() const { return bytes_; }

private:
    struct Entry {
        std::size_t hash = 0;
        std::string_view bytes;
    };

    const char* keep_bytes(std::string_view bytes);
    Entry& entry_for(const Entry& wanted);

    std::pmr::monotonic_buffer_resource storage_;
    /// An open-addressed hash table, since every recorded step looks into it.
    std::vector<Entry> entries_;
    std::size_t count_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace stagesim::sim::machine
