#pragma once

#include <cstddef>
#include <memory>

namespace stagesim::sim::memory {

/// Zeroed memory that costs neither time nor space until it is touched.
class ZeroedPages {
public:
    ZeroedPages() = default;
    explicit ZeroedPages(std::size_t bytes);

    void* data() const { return start_; }

private:
    struct Unmap {
        std::size_t bytes;
        void operator()(void* mapping) const;
    };

    std::unique_ptr<void, Unmap> mapping_;
    void* start_ = nullptr;
};

template <class T>
class ZeroedArray {
public:
    ZeroedArray() = default;
    explicit ZeroedArray(std::size_t size) : pages_(size * sizeof(T)), size_(size) {}

    T* data() const { return static_cast<T*>(pages_.data()); }
    std::size_t size() const { return size_; }
    T& operator[](std::size_t index) const { return data()[index]; }

private:
    ZeroedPages pages_;
    std::size_t size_ = 0;
};

} // namespace stagesim::sim::memory
